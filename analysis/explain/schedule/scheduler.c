/*
 * The phases, in order:
 *
 *   1. Scan the capture for the first NaN or infinity, and analyse its launch.
 *   2. Compare each kernel's first launch, and then a sample of the others.
 *   3. Analyse a few launches of each kernel: the worst differences first, then one that agrees.
 *   4. Examine the run as a whole: failed calls, the order of commands, uninitialised buffers.
 *   5. If a selected launch differs from a file of --expect, explain the commands that feed it.
 *   6. With the remaining time, finish what was cut short, compare all other launches, and
 *      analyse more of those that agree.
 *
 * New patches are reviewed before and after the last phase.
 *
 *   examine            takes one launch, or the run, from the first question to its findings
 *   launch_sampler     the order in which launches are compared
 *   bulk_compare       replays the launches that sampling leaves
 *   printf_check       compares what a launch prints
 *   kernel_state       counts one kernel's launches, and picks those to examine
 *   kernel_examine.c   examines the picked launches, and reports the kernel's findings
 *   first_non_finite   the first phase
 *   upstream_part      the fifth phase
 *   patch_review       tries a remedy's patch on the capture's other builds
 *   two_runs           takes the place of this file for two captures
 */
#include "analysis/explain/schedule/scheduler.h"

#include "analysis/explain/schedule/bulk_compare.h"
#include "analysis/explain/schedule/examine.h"
#include "analysis/explain/schedule/first_non_finite.h"
#include "analysis/explain/schedule/patch_review.h"
#include "analysis/explain/schedule/upstream_part.h"

/*
 * Fractions of the time budget: when a phase must end, or for sampling, how long it may take. A
 * kernel's first launch is slow, since its program must be built.
 */
#define SCAN_END 0.15
#define FIRST_LAUNCHES_END 0.5
#define SAMPLING_SHARE 0.15
#define FIRST_ANALYSES_END 0.8
#define WHOLE_RUN_END 0.92

/* Beyond this many launches, bulk_compare is faster in spite of its own builds. */
#define MAX_SAMPLED 1024

/* An agreeing launch gets at most this many equal shares of the remaining time. */
#define MAX_SHARES 3

struct scheduler {
	struct explainer *explainer;
	struct launch_sampler sampler;
	struct kernel_state *states;
};

/* One step to run for each of some kernels, several at once. */
struct kernel_batch {
	struct scheduler *scheduler;
	void (*visit)(struct kernel_batch *batch, struct kernel_state *state);
	struct kernel_state **kernels;
	size_t count, started, width;
	struct arena arena;
};

static void batch_add(struct kernel_batch *batch, struct kernel_state *state)
{
	*APPEND(&batch->arena, batch->kernels, batch->count) = state;
}

static void batch_task(void *context, size_t index)
{
	struct kernel_batch *batch = context;

	batch->started = index;
	batch->visit(batch, batch->kernels[index]);
	batch->scheduler->explainer->done++;
}

/* `are_kept` says that the batch uses only launches that the input restorer has kept. */
static void batch_run(struct kernel_batch *batch, bool are_kept)
{
	struct explainer *explainer = batch->scheduler->explainer;
	struct explanation *explanation = explainer->explanation;
	size_t notes = explanation->notes.count, gaps = explanation->gaps.count;

	batch->width = input_restorer_allows_parallel(&explainer->restorer, are_kept)
			       ? runner_max_parallel(explainer->runner)
			       : 1;
	explainer->done = 0;
	explainer->total = batch->count;
	runner_run_tasks(explainer->runner, batch->count, batch->width, batch_task, batch);
	/* Kernels finish in any order, so the new notes are sorted for repeatable output. */
	notes_sort(&explanation->notes, notes);
	notes_sort(&explanation->gaps, gaps);
	arena_free(&batch->arena);
}

static void compare_launch(struct scheduler *scheduler, struct kernel_state *state, uint64_t launch)
{
	explainer_show_progress(scheduler->explainer, state->sampled->name, "comparing");
	if (kernel_state_compare(scheduler->explainer, state, launch))
		launch_sampler_mark_compared(&scheduler->sampler, launch);
}

static void visit_first_launch(struct kernel_batch *batch, struct kernel_state *state)
{
	compare_launch(batch->scheduler, state, state->sampled->launches[0]);
}

static void compare_first_launches(struct scheduler *scheduler)
{
	struct explainer *explainer = scheduler->explainer;
	struct kernel_batch batch = {scheduler, .visit = visit_first_launch};

	for (size_t i = 0; i < scheduler->sampler.count; i++) {
		SCOPED_ARENA(arena);
		struct kernel_state *state = &scheduler->states[i];
		struct command command;
		struct error ignored;

		if (state->coverage->compared || state->coverage->skipped ||
		    !explainer_read_launch(explainer, state->sampled->launches[0], &command,
					   &arena))
			continue;
		/* This tells the runner how many launches fit into memory at once. */
		runner_reserve_memory(explainer->runner, &command, &ignored);
		batch_add(&batch, state);
	}
	batch_run(&batch, false);
}

static void compare_sampled(struct scheduler *scheduler)
{
	struct explainer *explainer = scheduler->explainer;

	explainer->total = explainer->survey.selected;
	while (explainer_can_continue(explainer) &&
	       scheduler->sampler.compared_count < MAX_SAMPLED) {
		const struct sampled_launch *next = launch_sampler_next(&scheduler->sampler);

		if (!next)
			break;
		explainer->done = scheduler->sampler.compared_count;
		compare_launch(scheduler, &scheduler->states[next->sampled->index], next->launch);
	}
}

static void visit_differing(struct kernel_batch *batch, struct kernel_state *state)
{
	kernel_state_examine_differing(batch->scheduler->explainer, state);
}

static void visit_agreeing(struct kernel_batch *batch, struct kernel_state *state)
{
	struct explainer *explainer = batch->scheduler->explainer;
	uint64_t left = runner_time_left(explainer->runner), now = clock_ns();
	uint64_t share = left / (batch->count - batch->started) * batch->width * MAX_SHARES;

	runner_set_deadline(explainer->runner, now + MIN(share, left));
	kernel_state_examine_agreeing(explainer, state);
	runner_set_deadline(explainer->runner, now + left);
}

/*
 * Analyses one more agreeing launch of each kernel, or only of the kernels that have had no
 * analysis.
 */
static void examine_agreeing(struct scheduler *scheduler, bool only_unexamined)
{
	struct kernel_batch batch = {scheduler, .visit = visit_agreeing};

	for (size_t i = 0; i < scheduler->sampler.count; i++) {
		struct kernel_state *state = &scheduler->states[i];

		if (state->agreeing_done < state->agreeing_count &&
		    !(only_unexamined && state->coverage->examined))
			batch_add(&batch, state);
	}
	batch_run(&batch, true);
}

/* A crash, a new NaN or infinity, or an error for which rounding is no longer presumed. */
static bool is_gross(const struct kernel_state *state)
{
	return severity_is_large(state->worst_severity);
}

static bool is_plain(const struct kernel_state *state)
{
	return !is_gross(state) && !difference_is_slight(state->worst_difference);
}

static bool is_slight(const struct kernel_state *state)
{
	return !is_gross(state) && !is_plain(state);
}

static void add_differing(struct kernel_batch *batch, bool (*fits)(const struct kernel_state *))
{
	for (size_t i = 0; i < batch->scheduler->sampler.count; i++) {
		struct kernel_state *state = &batch->scheduler->states[i];

		if (state->has_pending_differing && fits(state))
			batch_add(batch, state);
	}
}

/* Kernels with gross errors have the cores to themselves. */
static void examine_kernels(struct scheduler *scheduler)
{
	struct kernel_batch first = {scheduler, .visit = visit_differing}, second = first;

	add_differing(&first, is_gross);
	batch_run(&first, true);
	add_differing(&second, is_plain);
	add_differing(&second, is_slight);
	batch_run(&second, true);
	examine_agreeing(scheduler, true);
}

/*
 * In each round the bulk comparison gets half of the time, so that what it finds can still be
 * analysed.
 */
static void use_remaining_time(struct scheduler *scheduler)
{
	struct explainer *explainer = scheduler->explainer;
	struct bulk_compare bulk = {0};

	compare_first_launches(scheduler);
	examine_kernels(scheduler);
	bulk.is_over = scheduler->sampler.compared_count == explainer->survey.selected;
	for (size_t round = 0;
	     explainer_can_continue(explainer) && (round < MAX_AGREEING || !bulk.is_over);
	     round++) {
		runner_set_deadline(explainer->runner,
				    clock_ns() + runner_time_left(explainer->runner) / 2);
		bulk_compare_continue(&bulk, explainer, &scheduler->sampler, scheduler->states);
		explainer_set_deadline(explainer, 1);
		examine_kernels(scheduler);
		examine_agreeing(scheduler, false);
	}
	bulk_compare_close(&bulk);
}

static void review_new_patches(struct scheduler *scheduler)
{
	for (size_t i = 0; i < scheduler->sampler.count; i++) {
		review_patches(scheduler->explainer, &scheduler->states[i].in_differing);
		review_patches(scheduler->explainer, &scheduler->states[i].in_agreeing);
	}
}

static void examine_upstream(struct scheduler *scheduler)
{
	for (size_t i = 0; i < scheduler->sampler.count; i++)
		upstream_part_run(scheduler->explainer, &scheduler->states[i]);
}

static void run_phases(struct scheduler *scheduler)
{
	struct explainer *explainer = scheduler->explainer;

	explainer_set_deadline(explainer, SCAN_END);
	scan_for_non_finite(explainer);
	explainer_set_deadline(explainer, FIRST_LAUNCHES_END);
	examine_first_non_finite(explainer, &scheduler->sampler, scheduler->states);
	compare_first_launches(scheduler);
	explainer_set_deadline_from_now(explainer, SAMPLING_SHARE);
	compare_sampled(scheduler);
	explainer_set_deadline(explainer, FIRST_ANALYSES_END);
	examine_kernels(scheduler);
	explainer_set_deadline(explainer, WHOLE_RUN_END);
	struct findings of_run = examine_run(explainer).findings;
	explainer_set_deadline(explainer, 1);
	review_new_patches(scheduler);
	examine_upstream(scheduler);
	use_remaining_time(scheduler);
	review_new_patches(scheduler);
	examine_upstream(scheduler);
	runner_copy_notes(explainer->runner, &explainer->as_given, &explainer->explanation->notes);
	for (size_t i = 0; i < scheduler->sampler.count; i++)
		kernel_state_report(explainer, &scheduler->states[i]);
	for (size_t i = 0; i < of_run.count; i++)
		findings_merge(&explainer->explanation->findings, of_run.items[i],
			       &explainer->explanation->arena);
}

static void open_kernel_states(struct scheduler *scheduler)
{
	struct explanation *explanation = scheduler->explainer->explanation;
	size_t count = scheduler->sampler.count, i = 0;

	scheduler->states =
		must(arena_alloc(&explanation->arena, count, sizeof(struct kernel_state)));
	explanation->kernels =
		must(arena_alloc(&explanation->arena, count, sizeof(struct coverage)));
	explanation->kernel_count = count;
	for (const struct sampled_kernel *at = map_first(&scheduler->sampler.by_code); at;
	     at = map_next(at), i++) {
		explanation->kernels[i] = (struct coverage){at->name, .launches = at->count};
		scheduler->states[i] =
			(struct kernel_state){at, .coverage = &explanation->kernels[i]};
	}
}

int scheduler_run(struct explainer *explainer, struct error *err)
{
	struct scheduler scheduler = {.explainer = explainer};
	int result = launch_sampler_open(&scheduler.sampler, explainer->reader,
					 explainer->settings.selection, err);

	if (result == 0) {
		open_kernel_states(&scheduler);
		run_phases(&scheduler);
	}
	launch_sampler_free(&scheduler.sampler);
	return result;
}
