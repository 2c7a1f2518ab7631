/* Finds which memory of one launch corresponds to which of the other. */
#include <stdlib.h>

#include "analysis/diff/diff_private.h"
#include "lib/compare/subject.h"

/* An access, known by the order in which the application made its memory. */
struct unnamed {
	uint64_t memory, access;
};

static size_t next_with_memory(const struct command *command, size_t from)
{
	while (from < command->argument_count && !command->arguments[from].memory)
		from++;
	return from;
}

/* Another kernel may have other parameters, so then only the memory is paired, in its order. */
static void pair_arguments(struct pair *pair)
{
	const struct command *first = &pair->commands[0], *second = &pair->commands[1];
	bool by_index = first->argument_count == second->argument_count;

	for (size_t i = 0;
	     by_index && strcmp(pair->kernels[0]->name, pair->kernels[1]->name) != 0 &&
	     i < first->argument_count;
	     i++)
		by_index = !first->arguments[i].memory == !second->arguments[i].memory;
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

static struct stretch stretch_of(const struct pair *pair, int side, uint64_t access,
				 uint64_t offset, uint64_t size)
{
	return (struct stretch){pair->diff->timelines[side], pair->steps[side],
				pair->commands[side].accesses[access], offset, size};
}

static void add_slot(struct pair *pair, struct slot slot)
{
	uint32_t stores[2];

	for (int side = 0; side < 2; side++)
		stores[side] =
			timeline_store(slot.sides[side].timeline, slot.sides[side].access.memory)
				->index;
	pair->diff->alignment.stores[0][stores[0]] = stores[1];
	pair->diff->alignment.stores[1][stores[1]] = stores[0];
	*APPEND(pair->arena, pair->slots, pair->slot_count) = slot;
}

/* All that two accesses have in common when the bytes at the two offsets lie side by side. */
static void add_whole(struct pair *pair, const uint64_t accesses[2], const uint64_t offsets[2],
		      bool is_repeated)
{
	struct slot slot = {-1, accesses[0], .is_repeated = is_repeated};

	for (int side = 0; side < 2; side++) {
		uint64_t start = offsets[side] - MIN(offsets[0], offsets[1]);

		slot.sides[side] = stretch_of(
			pair, side, accesses[side], start,
			pair->commands[side].accesses[accesses[side]].region.width - start);
	}
	add_slot(pair, slot);
}

static void add_arguments(struct pair *pair, bool *const is_paired[2])
{
	for (size_t i = 0; i < pair->commands[0].argument_count; i++) {
		const struct argument *a = &pair->commands[0].arguments[i];
		const struct argument *b =
			pair->arguments[i] < 0 ? NULL
					       : &pair->commands[1].arguments[pair->arguments[i]];

		if (!b || !a->memory || !b->memory)
			continue;

		struct slot slot = {(int64_t)i, a->access, false,
				    .sides = {stretch_of(pair, 0, a->access, a->offset, a->size),
					      stretch_of(pair, 1, b->access, b->offset, b->size)}};
		add_slot(pair, slot);
		if (!is_paired[0][a->access])
			add_whole(pair, (uint64_t[]){a->access, b->access},
				  (uint64_t[]){a->offset, b->offset}, true);
		is_paired[0][a->access] = is_paired[1][b->access] = true;
	}
}

/* Where an allocation is carved up in other ways on the two sides, each part ends at the next. */
static void bound_pointers(struct pair *pair)
{
	for (size_t i = 0; i < pair->slot_count; i++) {
		struct slot *slot = &pair->slots[i];

		if (slot->argument < 0 ||
		    pair->commands[0].arguments[slot->argument].kind != ARG_POINTER)
			continue;
		for (size_t j = 0; j < pair->slot_count; j++) {
			const struct slot *next = &pair->slots[j];
			uint64_t gaps[2] = {next->sides[0].offset - slot->sides[0].offset,
					    next->sides[1].offset - slot->sides[1].offset};

			if (next->argument < 0 || next->access != slot->access ||
			    gaps[0] == gaps[1])
				continue;
			for (int side = 0; side < 2; side++)
				if (gaps[side])
					slot->sides[side].size =
						MIN(slot->sides[side].size, gaps[side]);
		}
	}
}

static int by_memory(const void *left, const void *right)
{
	const struct unnamed *a = left, *b = right;

	return (a->memory > b->memory) - (a->memory < b->memory);
}

/* What is left are mostly the allocations that a launch reaches through pointers. */
static void add_unnamed(struct pair *pair, bool *const is_paired[2])
{
	struct unnamed *lists[2];
	size_t counts[2] = {0};

	for (int side = 0; side < 2; side++) {
		const struct command *command = &pair->commands[side];

		lists[side] = must(arena_alloc(pair->arena, command->access_count, sizeof **lists));
		for (size_t i = 0; i < command->access_count; i++)
			if (!is_paired[side][i])
				lists[side][counts[side]++] =
					(struct unnamed){command->accesses[i].memory, i};
		qsort(lists[side], counts[side], sizeof **lists, by_memory);
	}
	for (size_t i = 0; counts[0] == counts[1] && i < counts[0]; i++)
		add_whole(pair, (uint64_t[]){lists[0][i].access, lists[1][i].access},
			  (uint64_t[]){0, 0}, false);
	for (int side = 0; counts[0] != counts[1] && side < 2; side++)
		for (size_t i = 0; i < counts[side]; i++) {
			struct stretch lone = stretch_of(pair, side, lists[side][i].access, 0, 0);

			pair->has_lone_output |= stretch_is_changed(&lone);
		}
}

int pair_load(struct pair *pair, struct diff *diff, uint32_t step, struct arena *arena,
	      struct error *err)
{
	bool *is_paired[2];

	*pair = (struct pair){
		diff, {step, diff->alignment.steps[0][step]}, .arena = arena, .err = err};
	for (int side = 0; side < 2; side++) {
		const struct timeline *timeline = diff->timelines[side];
		const struct step *own = &timeline->steps[pair->steps[side]];
		struct command *command = &pair->commands[side];

		if (reader_command(timeline->reader, own->command, command, arena, err) < 0)
			return -1;
		/* A capture that is still being written may have finished the launch since. */
		if (!own->result && command->state == STATE_DONE)
			command->state = STATE_UNFINISHED;
		pair->kernels[side] = timeline->variants[own->variant].kernel;
		is_paired[side] = must(arena_alloc(arena, command->access_count, sizeof(bool)));
	}
	if (pair->commands[0].state != STATE_DONE || pair->commands[1].state != STATE_DONE)
		return 0;
	pair_arguments(pair);
	add_arguments(pair, is_paired);
	bound_pointers(pair);
	add_unnamed(pair, is_paired);
	return 0;
}

int pair_reconcile(const struct pair *pair, struct subject *subject)
{
	struct subject other;

	if (subject->argument < 0)
		return 0;
	if (subject_of_argument(pair->diff->settings.judge, pair->diff->timelines[1]->types,
				&pair->commands[1], (size_t)pair->arguments[subject->argument],
				&other, pair->arena, pair->err) < 0)
		return -1;
	subject_reconcile(subject, &other, pair->arena);
	return 0;
}

int pair_subject(const struct pair *pair, const struct slot *slot, struct subject *subject)
{
	struct types *types = pair->diff->timelines[0]->types;

	if (slot->argument < 0)
		return subject_of_rest(types, &pair->commands[0], slot->access,
				       slot->sides[0].offset, slot->sides[0].size, subject,
				       pair->err);
	return subject_of_argument(pair->diff->settings.judge, types, &pair->commands[0],
				   (size_t)slot->argument, subject, pair->arena, pair->err);
}
