/* Walks the steps of the first capture, has each one compared, and accumulates the outcome. */
#include <assert.h>
#include <stdlib.h>

#include "analysis/diff/compare_failed_calls.h"
#include "analysis/diff/diff_private.h"

static bool compares_reads(const struct diff *diff)
{
	return diff->timelines[0]->has_transfers && diff->timelines[1]->has_transfers;
}

static void note_limits(struct diff *diff, const struct timeline *timeline)
{
	const struct run *run = reader_run(timeline->reader);
	const char *path = reader_path(timeline->reader);

	if (run_incomplete_reason(run))
		notes_add(&diff->outcome.notes, "%s is incomplete: %s", path,
			  run_incomplete_reason(run));
	if (!timeline->has_transfers)
		notes_add(&diff->outcome.notes,
			  "%s is %s, without transfers: uploads and reads are not compared", path,
			  run->origin == RUN_ORIGIN_REPLAY ? "a replay"
							   : "a selection of launches");
}

struct diff *diff_open(struct timeline *first, struct timeline *second,
		       struct diff_settings settings)
{
	struct diff *diff = must(calloc(1, sizeof *diff));
	struct arena *arena = &diff->arena;

	diff->timelines[0] = first;
	diff->timelines[1] = second;
	diff->settings = settings;
	diff->alignment = align_steps(diff->timelines, arena);
	diff->states =
		must(arena_alloc(arena, (size_t)first->step_count + 1, sizeof *diff->states));
	diff->searched_objects =
		must(arena_alloc(arena, (size_t)first->object_count + 1, sizeof(bool)));
	diff->selected_classes = must(arena_alloc(arena, first->class_count, sizeof(bool)));
	for (uint32_t i = 0; i < first->class_count; i++)
		diff->selected_classes[i] =
			selection_has_kernel(settings.selection, first->step_classes[i].name);
	note_limits(diff, first);
	note_limits(diff, second);
	return diff;
}

void diff_close(struct diff *diff)
{
	if (!diff)
		return;
	diff_close(diff->lookahead);
	map_free(&diff->known_changes);
	map_free(&diff->uninit);
	map_free(&diff->variable_searches);
	summary_free(&diff->outcome.summary);
	arena_free(&diff->outcome.notes.arena);
	arena_free(&diff->current_arena);
	arena_free(&diff->arena);
	free(diff);
}

static void add_parent(struct step_state *state, uint32_t parent)
{
	for (size_t i = 0; i < MAX_PARENTS; i++)
		if (!state->parents[i] || state->parents[i] == parent) {
			state->parents[i] = parent;
			return;
		}
}

static void add_parents(struct step_state *state, const struct traced_difference *found)
{
	if (found->is_overwritten)
		return;
	for (size_t i = 0; i < found->lineage_count; i++)
		if (found->lineages[i].origin == ORIGIN_INHERITED)
			add_parent(state, found->lineages[i].step);
}

/*
 * Sets `first_read` of a launch and of its ancestors. Each launch is marked once, so all reads
 * together take time in proportion to the number of launches.
 */
static void mark_read_by_host(struct diff *diff, uint32_t launch, uint32_t read)
{
	SCOPED_ARENA(arena);
	struct pending {
		uint32_t step;
		struct pending *next;
	} *pending = &(struct pending){launch, NULL};

	while (pending) {
		struct step_state *state = &diff->states[pending->step];

		pending = pending->next;
		if (state->first_read)
			continue;
		state->first_read = read;
		for (size_t i = 0; i < MAX_PARENTS && state->parents[i]; i++)
			pending = must(arena_copy(&arena,
						  &(struct pending){state->parents[i], pending},
						  sizeof *pending));
	}
}

static void count_read(struct diff *diff, uint32_t step, enum verdict verdict)
{
	struct diff_outcome *outcome = &diff->outcome;

	outcome->reads.launches++;
	outcome->reads.of[verdict]++;
	if (!outcome->first_reads[verdict])
		outcome->first_reads[verdict] = step;
}

static int process_read(struct diff *diff, uint32_t step, struct error *err)
{
	SCOPED_ARENA(arena);
	const struct timeline_step *own = &diff->timelines[0]->steps[step];
	uint32_t partner = diff->alignment.steps[0][step];
	struct step_state *state = &diff->states[step];
	struct diff_read read = {0};

	if (!partner)
		return 0;

	bool is_identical = own->result && own->result == diff->timelines[1]->steps[partner].result;
	if (!is_identical && diff_inspect_read(diff, step, &read, &arena, err) < 0)
		return -1;
	state->verdict = read.verdict;
	add_parents(state, &read.found);
	for (size_t i = 0; i < read.found.lineage_count; i++)
		if (read.found.lineages[i].origin == ORIGIN_INHERITED)
			mark_read_by_host(diff, read.found.lineages[i].step, step);
	if (selection_is_everything(diff->settings.selection))
		count_read(diff, step, read.verdict);
	return 0;
}

static void update_highlights(struct diff *diff, const struct diff_launch *launch)
{
	struct diff_launch *highlights = diff->outcome.highlights;
	struct severity severity = judgement_severity(&launch->result.judgement);
	/* Once an error is large, no later one takes its place. */
	bool has_large =
		highlights[HIGHLIGHT_LARGE].step && severity_is_large(diff->highlight_severity);

	if (!highlights[HIGHLIGHT_FIRST].step)
		highlights[HIGHLIGHT_FIRST].step = launch->step;
	else if (launch->origin != ORIGIN_INHERITED && !has_large &&
		 !severity_is_slight(severity) &&
		 severity_is_far_worse(severity, diff->highlight_severity))
		highlights[HIGHLIGHT_LARGE].step = launch->step;
	else
		return;
	diff->highlight_severity = severity;
}

static bool nearly_agrees(const struct launch_result *result)
{
	return result->verdict <= VERDICT_CLOSE ||
	       (result->verdict == VERDICT_DIVERGED && !result->judgement.differences->unmeasured &&
		severity_is_slight(judgement_severity(&result->judgement)));
}

/* Returns 1 if the launch is selected, 0 if it is not, or -1. */
static int process_launch(struct diff *diff, uint32_t step, struct error *err)
{
	struct diff_launch *launch = &diff->current;
	struct step_state *state = &diff->states[step];

	arena_free(&diff->current_arena);
	if (compare_launch(diff, step, launch, state, &diff->current_arena, err) < 0)
		return -1;
	state->verdict = launch->result.verdict;
	state->nearly_agrees |= nearly_agrees(&launch->result);
	state->root = launch->root;
	for (size_t i = 0; i < launch->input_count; i++)
		add_parents(state, &launch->inputs[i]);
	if (!diff_selects(diff, step))
		return 0;
	if (state->verdict == VERDICT_DIVERGED) {
		diff->outcome.origin_counts[launch->origin]++;
		update_highlights(diff, launch);
	}
	summary_add(&diff->outcome.summary, &launch->result, &diff->current_arena);
	return 1;
}

static uint32_t step_of_command(const struct timeline *timeline, uint64_t command)
{
	uint32_t step = timeline->step_count;

	while (step && timeline->steps[step].command != command)
		step--;
	assert(step);
	return step;
}

static int finish_outcome(struct diff *diff, struct error *err)
{
	struct diff_outcome *outcome = &diff->outcome;

	for (int side = 0; side < 2; side++)
		for (uint32_t step = 0; (step = diff_next_unmatched(diff, side, step));)
			if (diff->timelines[side]->steps[step].role == ROLE_LAUNCH)
				outcome->unmatched[side]++;
			else
				outcome->unmatched_reads[side]++;
	summary_sort(&outcome->summary);

	const struct launch_result *worst = summary_worst(&outcome->summary);
	if (worst)
		outcome->highlights[HIGHLIGHT_WORST].step =
			step_of_command(diff->timelines[0], worst->command.id);
	for (struct diff_launch *at = outcome->highlights; at < outcome->highlights + HIGHLIGHTS;
	     at++)
		if (at->step && diff_inspect_launch(diff, at->step, at, &diff->arena, err) < 0)
			return -1;
	return 0;
}

int diff_next(struct diff *diff, const struct diff_launch **launch, struct error *err)
{
	const struct timeline *timeline = diff->timelines[0];
	int status = 0;

	*launch = &diff->current;
	while (!status && diff->step < timeline->step_count) {
		enum step_role role = timeline->steps[++diff->step].role;

		if (role == ROLE_LAUNCH)
			status = process_launch(diff, diff->step, err);
		else if (role == ROLE_READ)
			status = process_read(diff, diff->step, err);
	}
	if (status || diff->step > timeline->step_count)
		return status;
	diff->step++;
	return finish_outcome(diff, err);
}

int diff_reaches_host(struct diff *diff, uint32_t step, struct error *err)
{
	/* The lookahead counts every difference, and so needs no lookahead of its own. */
	if (diff->is_lookahead)
		return 1;
	if (!diff->lookahead) {
		diff->lookahead = diff_open(diff->timelines[0], diff->timelines[1], diff->settings);
		diff->lookahead->is_lookahead = true;
	}
	while (!diff_first_read(diff->lookahead, step)) {
		const struct diff_launch *launch;
		int more = diff_next(diff->lookahead, &launch, err);

		if (more < 0)
			return -1;
		if (more == 0)
			break;
	}
	return diff_first_read(diff->lookahead, step) != 0;
}

const struct diff_outcome *diff_outcome(const struct diff *diff)
{
	return &diff->outcome;
}

struct timeline *diff_timeline(const struct diff *diff, int side)
{
	return diff->timelines[side];
}

uint32_t diff_partner(const struct diff *diff, int side, uint32_t step)
{
	assert(step <= diff->timelines[side]->step_count);
	return diff->alignment.steps[side][step];
}

enum verdict diff_verdict(const struct diff *diff, uint32_t step)
{
	return diff->states[step].verdict;
}

uint32_t diff_first_read(const struct diff *diff, uint32_t step)
{
	return diff->states[step].first_read;
}

static bool counts_if_unmatched(const struct diff *diff, int side, uint32_t index)
{
	const struct selection *selection = diff->settings.selection;
	const struct timeline_step *step = &diff->timelines[side]->steps[index];

	if (step->role == ROLE_READ)
		return !step->is_write_map && compares_reads(diff) &&
		       selection_is_everything(selection);
	if (step->role != ROLE_LAUNCH)
		return false;
	if (side == 0)
		return diff_selects(diff, index);
	/* --launches numbers the first capture, so it selects nothing that only the second has. */
	return !selection->range_count &&
	       selection_has_kernel(selection, step_name(diff->timelines[1], index));
}

uint32_t diff_next_unmatched(const struct diff *diff, int side, uint32_t step)
{
	while (++step <= diff->timelines[side]->step_count)
		if (!diff->alignment.steps[side][step] && counts_if_unmatched(diff, side, step))
			return step;
	return 0;
}

uint32_t diff_next_read(const struct diff *diff, uint32_t step)
{
	if (!selection_is_everything(diff->settings.selection))
		return 0;
	while (++step <= diff->timelines[0]->step_count)
		if (diff->timelines[0]->steps[step].role == ROLE_READ &&
		    diff->states[step].verdict != VERDICT_IDENTICAL)
			return step;
	return 0;
}

enum verdict diff_conclusion(const struct diff *diff)
{
	const struct diff_outcome *outcome = &diff->outcome;
	struct verdict_counts all = outcome->summary.counts;
	bool has_gaps = failed_calls_differ(diff->timelines[0]->reader, diff->timelines[1]->reader);

	for (int side = 0; side < 2; side++)
		has_gaps |= outcome->unmatched[side] || outcome->unmatched_reads[side] ||
			    run_incomplete_reason(reader_run(diff->timelines[side]->reader));
	for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
		all.of[verdict] += outcome->reads.of[verdict];
	return overall_verdict(&all, has_gaps);
}
