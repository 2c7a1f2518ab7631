/* Takes the tracker's states across one launch, by what filling.h finds that it writes and reads.
 */
#include "analysis/explain/observe/oclgrind/oclgrind.h"
#include "analysis/explain/observe/uninit/filling.h"

/*
 * Returns the state for bytes that depend on the access. Taint that is passed on keeps its first
 * use.
 */
static uint8_t taint_from(struct filling *filling, size_t access, uint64_t tainted)
{
	struct taint_tracker *tracker = filling->tracker;
	const uint8_t *states = filling->states[access];
	uint64_t size = filling->analysis.launch->inputs[access].size, from = 0, to;

	for (uint64_t at = 0; at < size; at++)
		if (states[at] >= BYTE_TAINTED)
			return states[at];
	if (tracker->use_count == MAX_UNINIT_USES)
		return BYTE_WRITTEN;
	while (states[from] == BYTE_WRITTEN)
		from++;
	for (to = from; to < size && states[to] != BYTE_WRITTEN;)
		to++;
	tracker->uses[tracker->use_count] =
		(struct uninit_use){filling->command->launch.number,
				    filling->analysis.launch->kernel->name,
				    access,
				    analysis_argument_text(&filling->analysis, access),
				    from,
				    to,
				    .has_more = memchr(states + to, BYTE_UNINIT, size - to),
				    .tainted = tainted};
	return (uint8_t)(BYTE_TAINTED + tracker->use_count++);
}

static void update_states(struct filling *filling, size_t access, const uint8_t *marks,
			  uint8_t taint, bool is_idle)
{
	const struct access *range = &filling->command->accesses[access];
	struct tracked_buffer *entry = marks && taint != BYTE_WRITTEN
					       ? taint_reopen(filling->tracker, range->memory)
					       : taint_find(filling->tracker, range->memory);
	bool has_written = false, has_left = false;

	if (!entry)
		return;

	const uint8_t *is_padding = filling_find_padding(filling, access);
	uint8_t *states = entry->states + range->region.offset;
	for (uint64_t at = 0; at < range->region.width; at++) {
		if (filling_is_kept(filling, access, at) && !(is_padding && is_padding[at])) {
			has_left = true;
			continue;
		}
		has_written |= states[at] == BYTE_UNINIT && !(is_padding && is_padding[at]);
		states[at] = marks && marks[at] ? taint : BYTE_WRITTEN;
		if (states[at] != BYTE_WRITTEN)
			entry->written_bits[range->region.offset + at] =
				filling_bits_set(filling, access, at);
	}
	if (has_left && (has_written || (is_idle && !entry->partial)))
		entry->partial = partial_write_describe(filling->tracker, &filling->analysis,
							access, filling->results->outputs, is_idle);
	taint_release_if_written(filling->tracker, entry);
}

static void blame_failure(struct filling *filling, const struct execution *result)
{
	uint8_t taint = taint_from(filling, filling_find_culprit(filling, NULL), 0);

	if (taint < BYTE_TAINTED || !explainer_can_continue(filling->analysis.explainer))
		return;

	struct uninit_use *use = &filling->tracker->uses[taint - BYTE_TAINTED];
	use->fate = FATE_FAILURE;
	use->failure = analysis_printf(&filling->analysis, "%s", result->reason);
}

/*
 * A stray read may land in a neighbouring buffer and find the pattern there, which is no use of
 * that buffer. Guard zones give it zeros instead. A launch that cannot have them runs without.
 */
static bool run_patterns(struct filling *filling)
{
	filling->guard_patterns = must(arena_alloc(
		filling->analysis.scratch, filling->command->access_count, sizeof(uint32_t)));
	for (enum pattern i = 0; i < PATTERNS; i++) {
		struct execution *result = &filling->results[i];

		*result = filling_run(filling, i, ALL_ACCESSES);
		if (!i && result->reason && result->kind < OUTCOME_CRASHED) {
			filling->guard_patterns = NULL;
			*result = filling_run(filling, i, ALL_ACCESSES);
		}
		if (i && result->kind >= OUTCOME_CRASHED &&
		    explainer_can_continue(filling->analysis.explainer))
			blame_failure(filling, result);
		if (result->reason)
			return false;
		/* A pattern can make a loop endless. */
		if (!i)
			filling->limit_ns = time_limit_after(result->duration_ns);
	}
	return true;
}

static void follow(struct filling *filling)
{
	uint64_t tainted = 0;
	uint8_t **marks = filling_find_dependents(filling, &tainted), taint = BYTE_WRITTEN;

	if (tainted && filling_reads_oclgrinds_heap(filling)) {
		tainted = 0;
		string_set_add(&filling->tracker->fact->skipped_kernels,
			       filling->analysis.launch->kernel->name,
			       filling->analysis.result_arena);
	}
	if (tainted && filling_discount_noise(filling, marks))
		taint = taint_from(filling, filling_find_culprit(filling, marks), tainted);

	bool is_idle = filling_changes_nothing(filling);
	for (size_t i = 0; i < filling->command->access_count; i++)
		update_states(filling, i, marks[i], taint, is_idle);
}

static void copy_states(struct filling *filling)
{
	const struct command *command = filling->command;
	struct arena *arena = filling->analysis.scratch;

	filling->states = must(arena_alloc(arena, command->access_count, sizeof(uint8_t *)));
	filling->written_bits = must(arena_alloc(arena, command->access_count, sizeof(uint8_t *)));
	for (size_t i = 0; i < command->access_count; i++) {
		const struct access *access = &command->accesses[i];
		const struct region *region = &access->region;

		if (!taint_has_uninit(filling->tracker, access))
			continue;

		const struct tracked_buffer *entry = taint_find(filling->tracker, access->memory);
		filling->states[i] =
			must(arena_copy(arena, entry->states + region->offset, region->width));
		filling->written_bits[i] = must(
			arena_copy(arena, entry->written_bits + region->offset, region->width));
	}
}

void taint_follow_launch(struct taint_tracker *tracker, const struct command *command)
{
	struct filling filling = {tracker, .command = command};
	bool can_run = !analysis_open(&filling.analysis, tracker->explainer, command);

	if (can_run)
		copy_states(&filling);
	if (can_run && run_patterns(&filling))
		follow(&filling);
	else
		taint_assume_written(tracker, command);
	analysis_close(&filling.analysis);
}
