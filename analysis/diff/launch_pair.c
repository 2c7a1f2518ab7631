/* Finds which memory of a launch corresponds to which memory of its partner. */
#include <assert.h>
#include <stdlib.h>

#include "analysis/diff/diff_private.h"
#include "lib/compare/typed_arg.h"

/* An access that no paired argument names. Memory ids follow the order of creation. */
struct leftover_access {
	uint64_t memory, access;
};

static size_t next_with_memory(const struct command *command, size_t from)
{
	while (from < command->argument_count && !command->arguments[from].memory)
		from++;
	return from;
}

/* Kernels with different names may have different parameters. */
static bool has_same_parameters(const struct launch_pair *pair)
{
	const struct command *first = &pair->commands[0], *second = &pair->commands[1];

	if (first->argument_count != second->argument_count)
		return false;
	if (strcmp(pair->kernels[0]->name, pair->kernels[1]->name) == 0)
		return true;
	for (size_t i = 0; i < first->argument_count; i++)
		if (!first->arguments[i].memory != !second->arguments[i].memory)
			return false;
	return true;
}

/* If the parameters differ, only the memory arguments are paired, in their order. */
static void pair_arguments(struct launch_pair *pair)
{
	const struct command *first = &pair->commands[0], *second = &pair->commands[1];
	bool by_index = has_same_parameters(pair);

	pair->arguments = must(arena_alloc(pair->arena, first->argument_count, sizeof(int64_t)));
	for (size_t i = 0, next = 0; i < first->argument_count; i++) {
		pair->arguments[i] = by_index ? (int64_t)i : -1;
		if (by_index || !first->arguments[i].memory)
			continue;
		next = next_with_memory(second, next);
		if (next < second->argument_count)
			pair->arguments[i] = (int64_t)next++;
	}
}

static struct access_range range_of(const struct launch_pair *pair, int side, uint64_t access,
				    uint64_t offset, uint64_t size)
{
	return (struct access_range){pair->diff->timelines[side], pair->steps[side],
				     pair->commands[side].accesses[access], offset, size};
}

static void add_range_pair(struct launch_pair *pair, struct range_pair ranges)
{
	uint32_t objects[2];

	for (int side = 0; side < 2; side++)
		objects[side] = timeline_object(ranges.sides[side].timeline,
						ranges.sides[side].access.memory)
					->index;
	pair->diff->alignment.objects[0][objects[0]] = objects[1];
	pair->diff->alignment.objects[1][objects[1]] = objects[0];
	*APPEND(pair->arena, pair->range_pairs, pair->range_pair_count) = ranges;
}

/* Pairs two whole accesses, shifted so that the two offsets line up. */
static void add_whole_access(struct launch_pair *pair, const uint64_t accesses[2],
			     const uint64_t offsets[2], bool is_repeated)
{
	struct range_pair ranges = {-1, accesses[0], .is_repeated = is_repeated};

	for (int side = 0; side < 2; side++) {
		uint64_t start = offsets[side] - MIN(offsets[0], offsets[1]);

		ranges.sides[side] = range_of(
			pair, side, accesses[side], start,
			pair->commands[side].accesses[accesses[side]].region.width - start);
	}
	add_range_pair(pair, ranges);
}

static void add_arguments(struct launch_pair *pair, bool *const is_paired[2])
{
	for (size_t i = 0; i < pair->commands[0].argument_count; i++) {
		const struct argument *a = &pair->commands[0].arguments[i];
		const struct argument *b =
			pair->arguments[i] < 0 ? NULL
					       : &pair->commands[1].arguments[pair->arguments[i]];

		if (!b || !a->memory || !b->memory)
			continue;

		struct range_pair ranges = {
			(int64_t)i, a->access, false,
			.sides = {range_of(pair, 0, a->access, a->offset, a->size),
				  range_of(pair, 1, b->access, b->offset, b->size)}};
		add_range_pair(pair, ranges);
		if (!is_paired[0][a->access])
			add_whole_access(pair, (uint64_t[]){a->access, b->access},
					 (uint64_t[]){a->offset, b->offset}, true);
		is_paired[0][a->access] = is_paired[1][b->access] = true;
	}
}

/*
 * A pointer argument reaches to the end of its allocation. If the two sides place several arguments
 * in one allocation at different distances, each argument must end at the next.
 */
static void bound_pointers(struct launch_pair *pair)
{
	for (size_t i = 0; i < pair->range_pair_count; i++) {
		struct range_pair *ranges = &pair->range_pairs[i];

		if (ranges->argument < 0 ||
		    pair->commands[0].arguments[ranges->argument].kind != ARG_POINTER)
			continue;
		for (size_t j = 0; j < pair->range_pair_count; j++) {
			const struct range_pair *next = &pair->range_pairs[j];
			uint64_t gaps[2] = {next->sides[0].offset - ranges->sides[0].offset,
					    next->sides[1].offset - ranges->sides[1].offset};

			if (next->argument < 0 || next->access != ranges->access ||
			    gaps[0] == gaps[1])
				continue;
			for (int side = 0; side < 2; side++)
				if (gaps[side])
					ranges->sides[side].size =
						MIN(ranges->sides[side].size, gaps[side]);
		}
	}
}

static int by_memory(const void *left, const void *right)
{
	const struct leftover_access *a = left, *b = right;

	return (a->memory > b->memory) - (a->memory < b->memory);
}

/*
 * Pairs the remaining accesses in the order of creation, if both sides have equally many. They are
 * mostly allocations that a launch reaches through pointers in memory.
 */
static void add_leftover_accesses(struct launch_pair *pair, bool *const is_paired[2])
{
	struct leftover_access *lists[2];
	size_t counts[2] = {0};

	for (int side = 0; side < 2; side++) {
		const struct command *command = &pair->commands[side];

		lists[side] = must(arena_alloc(pair->arena, command->access_count, sizeof **lists));
		for (size_t i = 0; i < command->access_count; i++)
			if (!is_paired[side][i])
				lists[side][counts[side]++] =
					(struct leftover_access){command->accesses[i].memory, i};
		qsort(lists[side], counts[side], sizeof **lists, by_memory);
	}
	if (counts[0] == counts[1]) {
		for (size_t i = 0; i < counts[0]; i++)
			add_whole_access(pair, (uint64_t[]){lists[0][i].access, lists[1][i].access},
					 (uint64_t[]){0, 0}, false);
		return;
	}
	for (int side = 0; side < 2; side++)
		for (size_t i = 0; i < counts[side]; i++) {
			struct access_range unpaired =
				range_of(pair, side, lists[side][i].access, 0, 0);

			pair->has_unpaired_output |= range_is_changed(&unpaired);
		}
}

int launch_pair_load(struct launch_pair *pair, struct diff *diff, uint32_t step,
		     struct arena *arena, struct error *err)
{
	bool *is_paired[2];

	assert(diff->alignment.steps[0][step]);
	*pair = (struct launch_pair){
		diff, {step, diff->alignment.steps[0][step]}, .arena = arena, .err = err};
	for (int side = 0; side < 2; side++) {
		const struct timeline *timeline = diff->timelines[side];
		const struct timeline_step *own = &timeline->steps[pair->steps[side]];
		struct command *command = &pair->commands[side];

		if (reader_command(timeline->reader, own->command, command, arena, err) < 0)
			return -1;
		/*
		 * If the capture is still being written, the launch may have completed since the
		 * timeline was loaded.
		 */
		if (!own->result && command->state == STATE_DONE)
			command->state = STATE_UNFINISHED;
		pair->kernels[side] = step_kernel(timeline, pair->steps[side]);
		is_paired[side] = must(arena_alloc(arena, command->access_count, sizeof(bool)));
	}
	pair_arguments(pair);
	if (pair->commands[0].state != STATE_DONE || pair->commands[1].state != STATE_DONE)
		return 0;
	add_arguments(pair, is_paired);
	bound_pointers(pair);
	add_leftover_accesses(pair, is_paired);
	return 0;
}

int diff_pair_launch(struct diff *diff, uint32_t step, struct launch_pairing *pairing,
		     struct arena *arena, struct error *err)
{
	struct launch_pair pair;

	if (launch_pair_load(&pair, diff, step, arena, err) < 0)
		return -1;
	*pairing = (struct launch_pairing){{pair.commands[0], pair.commands[1]},
					   .arguments = pair.arguments};
	return launch_pair_changes(&pair, &pairing->changes);
}

int launch_pair_reconcile(const struct launch_pair *pair, struct typed_arg *typed_arg)
{
	struct typed_arg other;

	if (typed_arg->argument < 0)
		return 0;
	if (typed_arg_init(pair->diff->settings.compare_options, pair->diff->timelines[1]->types,
			   &pair->commands[1], (size_t)pair->arguments[typed_arg->argument], &other,
			   pair->arena, pair->err) < 0)
		return -1;
	typed_arg_reconcile(typed_arg, &other, pair->arena);
	return 0;
}

int launch_pair_describe(const struct launch_pair *pair, const struct range_pair *ranges,
			 struct typed_arg *typed_arg)
{
	struct types *types = pair->diff->timelines[0]->types;

	if (ranges->argument < 0)
		return typed_arg_init_unnamed(types, &pair->commands[0], ranges->access,
					      ranges->sides[0].offset, ranges->sides[0].size,
					      typed_arg, pair->err);
	return typed_arg_init(pair->diff->settings.compare_options, types, &pair->commands[0],
			      (size_t)ranges->argument, typed_arg, pair->arena, pair->err);
}
