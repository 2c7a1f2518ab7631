/*
 * Runs a launch that the driver refused, on its recorded inputs, in shapes that the device takes.
 * Work-group sizes that divide the range need nothing of the kernel's bounds checks, so they come
 * first. Two of them show whether the kernel depends on the size, as a reduction in one group does.
 */
#include "analysis/explain/observe/ndrange.h"
#include "analysis/explain/observe/observe.h"
#include "replay/runner/policy.h"

/* Every current GPU and CPU takes this many work-items in a group. */
#define PORTABLE_GROUP_ITEMS 256
#define GUARD_SIZE KIB(64)
/* As a float this is an ordinary number, so that arithmetic on it shows as a change. */
#define GUARD_PATTERN 0x3fc5a5a5
/* A fallback may take several commands to do the refused launch's work. */
#define MAX_FALLBACK_COMMANDS 1024

struct trial {
	struct explainer *explainer;
	struct prepared_launch launch;
	struct setup setup;
	struct arena scratch;
};

static uint64_t largest_divisor(uint64_t number, uint64_t limit)
{
	while (limit > 1 && number % limit)
		limit--;
	return MAX(limit, 1);
}

/* Halves the longest side until the group is small enough, and keeps each side a divisor. */
static struct launch with_smaller_groups(struct launch range, uint64_t max_items)
{
	for (size_t i = 0; i < range.dimensions; i++)
		range.local[i] = largest_divisor(range.global[i], MIN(range.local[i], max_items));
	while (ndrange_items(range.local, range.dimensions) > max_items) {
		size_t longest = 0;

		for (size_t i = 1; i < range.dimensions; i++)
			if (range.local[i] >= range.local[longest])
				longest = i;
		range.local[longest] =
			largest_divisor(range.global[longest], range.local[longest] / 2);
	}
	return range;
}

static struct launch with_whole_groups(struct launch range)
{
	for (size_t i = 0; i < range.dimensions; i++)
		range.global[i] +=
			(range.local[i] - range.global[i] % range.local[i]) % range.local[i];
	return range;
}

/* NULL if the launch fails, or writes outside its buffers. */
static const struct byte_source *run_as(struct trial *trial, const struct launch *range)
{
	size_t count = trial->launch.command.access_count;
	uint32_t *patterns = must(arena_alloc(&trial->scratch, count, sizeof *patterns));
	struct variation variation = {
		.range = range, .guard = GUARD_SIZE, .guard_patterns = patterns};

	for (size_t i = 0; i < count; i++)
		patterns[i] = GUARD_PATTERN;

	struct execution result = runner_execute(trial->explainer->runner, &trial->launch,
						 &trial->setup, &variation, &trial->scratch);
	for (size_t i = 0; result.stray_writes && i < count; i++)
		if (result.stray_writes[i].bytes)
			return NULL;
	return result.outputs;
}

static const struct difference *worst_difference(struct trial *trial, const struct byte_source *a,
						 const struct byte_source *b, struct arena *arena)
{
	struct judgement judgement =
		runner_compare(trial->explainer->runner, &trial->launch, a, b, arena);

	return judgement.verdict == VERDICT_DIVERGED ? judgement.differences : NULL;
}

static bool agree_but_for_rounding(struct trial *trial, const struct byte_source *a,
				   const struct byte_source *b)
{
	SCOPED_ARENA(arena);
	const struct difference *difference = worst_difference(trial, a, b, &arena);

	return !difference || difference_is_slight(difference);
}

static struct byte_source *inputs_as_outputs(struct trial *trial)
{
	const struct command *command = &trial->launch.command;
	struct byte_source *sources =
		must(arena_alloc(&trial->scratch, command->access_count, sizeof *sources));

	for (size_t i = 0; i < command->access_count; i++)
		sources[i] = (struct byte_source){command->accesses[i].before,
						  .data = trial->launch.inputs[i].data};
	return sources;
}

/*
 * Brings `state` up to date with what a later command left in the refused launch's memory. Returns
 * whether that includes memory which the refused launch would have changed.
 */
static bool take_results(const struct trial *trial, const struct command *later,
			 const struct byte_source *outputs, struct byte_source *state)
{
	const struct command *refused = &trial->launch.command;
	bool has_output = false;

	for (size_t i = 0; i < refused->access_count; i++)
		for (size_t j = 0; j < later->access_count; j++) {
			const struct access *own = &refused->accesses[i],
					    *other = &later->accesses[j];

			if (own->memory != other->memory ||
			    own->region.offset != other->region.offset ||
			    region_bytes(&own->region) != region_bytes(&other->region) ||
			    !content_known(&other->after))
				continue;
			state[i] = (struct byte_source){other->after,
							.reader = trial->explainer->reader};
			has_output |= memcmp(outputs[i].data, trial->launch.inputs[i].data,
					     trial->launch.inputs[i].size) != 0;
		}
	return has_output;
}

/* Memory that no later command uses does not count, since a fallback may have its own scratch. */
static bool is_redone(struct trial *trial, const struct byte_source *outputs)
{
	struct byte_source *state = must(arena_copy(
		&trial->scratch, outputs, trial->launch.command.access_count * sizeof *outputs));
	struct reader *reader = trial->explainer->reader;
	uint64_t id = trial->launch.command.id;

	for (size_t i = 0; i < MAX_FALLBACK_COMMANDS && explainer_can_continue(trial->explainer);
	     i++) {
		SCOPED_ARENA(arena);
		struct command later;
		struct error ignored;

		if (reader_next_id(reader, RECORD_COMMAND, &id, &ignored) <= 0 ||
		    reader_command(reader, id, &later, &arena, &ignored) < 0)
			break;
		if (later.kind != COMMAND_LAUNCH && later.kind != COMMAND_WRITE &&
		    later.kind != COMMAND_UNMAP)
			continue;
		if (take_results(trial, &later, outputs, state) &&
		    agree_but_for_rounding(trial, outputs, state))
			return true;
	}
	return false;
}

/* Returns the outputs of the best shape that ran, or NULL. */
static const struct byte_source *try_shapes(struct trial *trial, struct reshaped_launch_fact *fact)
{
	struct arena *arena = &trial->explainer->explanation->arena;
	const struct launch *refused = &trial->launch.command.launch;
	uint64_t dimensions = refused->dimensions;
	struct launch first = with_smaller_groups(
		*refused,
		MAX(MIN(PORTABLE_GROUP_ITEMS, trial->launch.recorded->max_work_group), 1));
	struct launch second =
		with_smaller_groups(first, MAX(ndrange_items(first.local, dimensions) / 2, 1));
	bool has_second = memcmp(first.local, second.local, sizeof first.local) != 0;
	const struct byte_source *outputs = NULL, *others = NULL;

	/* The shape was not the trouble if it is the one that was refused. */
	if (memcmp(first.local, refused->local, sizeof first.local) != 0)
		outputs = run_as(trial, &first);
	if (outputs && has_second)
		others = run_as(trial, &second);
	if (outputs)
		fact->local_size = ndrange_text(first.local, dimensions, arena);
	if (others) {
		fact->second_size = ndrange_text(second.local, dimensions, arena);
		fact->depends_on_size = !agree_but_for_rounding(trial, outputs, others);
	}

	struct launch rounded = with_whole_groups(*refused);
	if (memcmp(rounded.global, refused->global, sizeof rounded.global) == 0 ||
	    ndrange_items(refused->local, dimensions) > trial->launch.recorded->max_work_group)
		return outputs;

	/* The usual remedy for an uneven range, if the extra work-items do no harm. */
	const struct byte_source *padded = run_as(trial, &rounded);
	if (!padded || !others || fact->depends_on_size ||
	    !agree_but_for_rounding(trial, outputs, padded))
		return outputs;
	fact->second_size = fact->local_size;
	fact->local_size = ndrange_text(refused->local, dimensions, arena);
	fact->global_size = ndrange_text(rounded.global, dimensions, arena);
	return padded;
}

/* A light capture may lack the inputs. A launch without a work-group size has only one shape. */
static bool can_be_reshaped(struct reader *reader, const struct command *command)
{
	SCOPED_ARENA(arena);
	struct error ignored;

	for (size_t i = 0; i < command->launch.dimensions; i++)
		if (!command->launch.local[i] || !command->launch.global[i])
			return false;
	if (why_not_replayable(command, &arena))
		return false;
	for (size_t i = 0; i < command->access_count; i++) {
		const struct content *before = &command->accesses[i].before;

		if (reader_can_read(reader, before, 0, before->size, &ignored) <= 0)
			return false;
	}
	return true;
}

static void measure(struct trial *trial, const struct failure *failure,
		    struct reshaped_launch_fact *fact)
{
	struct explainer *explainer = trial->explainer;
	struct arena *arena = &explainer->explanation->arena;
	struct error ignored;

	trial->setup.side = &explainer->recorded;
	trial->setup.target = explainer_recorded_target(explainer, trial->launch.recorded);
	if (!trial->setup.target)
		trial->setup.target =
			explainer_other_target(explainer, trial->launch.recorded, &ignored);

	const struct byte_source *outputs = trial->setup.target ? try_shapes(trial, fact) : NULL;
	if (!outputs)
		return;
	fact->device = device_title(&trial->setup.target->device);
	fact->fact.effect = worst_difference(trial, outputs, inputs_as_outputs(trial), arena);
	if (failure->may_have_fallback)
		fact->is_redone = is_redone(trial, outputs);
	/* An execution that the deadline cut short must not pass for an answer. */
	if (explainer_can_continue(explainer))
		fact->fact.answer = yes_or_no(fact->fact.effect);
}

void observe_reshaped_launch(struct explainer *explainer, struct reshaped_launch_fact *fact)
{
	const struct failures_fact *failures = known_failures(explainer->run_facts, PAIR_GIVEN, 0);
	const struct failure *failure = &failures->items[fact->fact.question.variant];
	struct trial trial = {.explainer = explainer};
	struct command command;
	struct error err;
	int found = reader_refused_launch(explainer->reader, failure->record->command, &command,
					  &trial.scratch, &err);

	if (found > 0 && can_be_reshaped(explainer->reader, &command) &&
	    runner_reserve_memory(explainer->runner, &command, &err) == 0) {
		found = prepared_launch_load(&trial.launch, explainer->reader, &command, &err);
		if (found == 0)
			measure(&trial, failure, fact);
		runner_release_workers(explainer->runner);
	}
	if (found < 0)
		runner_fail(explainer->runner, &err);
	prepared_launch_free(&trial.launch);
	arena_free(&trial.scratch);
}
