/*
 * The verdict on a launch and its partner.
 *
 * Launches with equal result hashes are identical, and their contents are never read. Otherwise the
 * outputs are compared, and if they differ the origin is found. The verdict then becomes "skipped"
 * if the difference may not be the fault of the launch, or if only a part could be compared. Last
 * come the files of --expect and the printed text.
 */
#include <assert.h>

#include "analysis/diff/diff_private.h"
#include "analysis/diff/process_tasks.h"
#include "analysis/diff/read_cache.h"
#include "lib/compare/compare_options.h"
#include "lib/compare/printf_text.h"

const char diff_unmatched_reason[] = "the other capture has no such launch";
const char diff_other_task_reason[] = "the runs divide the work among their processes differently, "
				      "so its counterpart may belong to another task";

bool diff_selects(const struct diff *diff, uint32_t step)
{
	const struct diff *numbering = diff->settings.numbering;
	const struct timeline_step *own = &diff->timelines[0]->steps[step];

	if (numbering && diff->settings.selection->range_count)
		return diff_partner(numbering, 1, step) &&
		       diff_selects(numbering, diff_partner(numbering, 1, step));
	return diff->selected_classes[own->step_class] &&
	       selection_has_launch(diff->settings.selection, own->number);
}

static void set_verdict(struct diff_launch *launch, enum verdict verdict, const char *reason)
{
	launch->result.verdict = verdict;
	launch->result.reason = reason;
}

static bool changes_memory(const struct timeline *timeline, const struct timeline_step *step)
{
	for (uint32_t i = 0; i < step->use_count; i++)
		if (step_uses(timeline, step)[i].is_changed)
			return true;
	return false;
}

static bool is_repetition(const struct diff *diff, int side, uint32_t step, uint32_t earlier)
{
	const struct timeline *timeline = diff->timelines[side];
	const struct timeline_step *a = &timeline->steps[step], *b = &timeline->steps[earlier];

	return earlier && earlier < step && b->role == ROLE_LAUNCH && a->result == b->result &&
	       a->scalars == b->scalars && a->range == b->range && !changes_memory(timeline, a) &&
	       strcmp(step_name(timeline, step), step_name(timeline, earlier)) == 0;
}

/*
 * A launch that writes the values that are already there seems to change nothing. If an equal
 * launch put them there, on both sides, the two share their results. Returns that earlier launch,
 * or 0.
 */
static uint32_t repeated_launch(const struct diff *diff, const uint32_t steps[2])
{
	for (int side = 0; side < 2; side++) {
		const struct timeline *timeline = diff->timelines[side];
		const struct timeline_step *step = &timeline->steps[steps[side]];

		for (uint32_t i = 0; i < step->use_count; i++) {
			uint32_t earlier = step_uses(timeline, step)[i].producer;
			uint32_t partner = diff->alignment.steps[side][earlier];

			if (is_repetition(diff, side, steps[side], earlier) &&
			    is_repetition(diff, !side, steps[!side], partner))
				return side ? partner : earlier;
		}
	}
	return 0;
}

/* Sets the verdict and returns true if either launch failed or did not complete. */
static bool lacks_result(const struct launch_pair *pair, struct diff_launch *launch)
{
	for (int side = 0; side < 2; side++) {
		const struct command *command = &pair->commands[side];
		bool has_failed = command->state == STATE_FAILED;

		if (command->state == STATE_DONE)
			continue;
		set_verdict(launch, has_failed ? VERDICT_FAILED : VERDICT_SKIPPED,
			    must(arena_printf(pair->arena, "%s in %s%s%s",
					      has_failed ? "it failed" : "it has no result",
					      reader_path(pair->diff->timelines[side]->reader),
					      command->reason ? ": " : "",
					      command->reason ? command->reason : "")));
		return true;
	}
	return false;
}

/* Whether anything other than uninitialised bytes is known to differ at the launch. */
static bool has_reason_to_differ(const struct diff *diff, const struct diff_launch *launch)
{
	for (size_t i = 0; i < launch->input_count; i++) {
		const struct lineage *lineage = launch->inputs[i].lineages;

		if (lineage->origin == ORIGIN_UNKNOWN)
			continue;
		if (lineage->origin != ORIGIN_INHERITED ||
		    diff->states[lineage->step].verdict == VERDICT_DIVERGED)
			return true;
	}
	return launch->changes.count;
}

static void skip_though_rest_agrees(struct diff_launch *launch, struct step_state *state,
				    const char *reason)
{
	state->is_partly_tolerated =
		launch->result.verdict == VERDICT_CLOSE || state->has_other_padding;
	set_verdict(launch, VERDICT_SKIPPED, reason);
}

/*
 * Inputs are examined only if the outputs differ. If they turn out to have uninitialised bytes, the
 * outputs are compared again, without the values that come from those bytes.
 */
static int compare_outputs_and_inputs(const struct launch_pair *pair, struct diff_launch *launch,
				      struct output_result *outputs)
{
	if (compare_outputs(pair, outputs) < 0)
		return -1;
	launch->result.judgement = outputs->judgement;
	if (outputs->judgement.verdict == VERDICT_IDENTICAL)
		return 0;
	if (find_origin(pair, launch) < 0)
		return -1;
	if (outputs->judgement.verdict != VERDICT_DIVERGED || launch->uninit_argument < 0)
		return 0;
	if (compare_outputs(pair, outputs) < 0)
		return -1;
	launch->result.judgement = outputs->judgement;
	if (outputs->judgement.verdict == VERDICT_IDENTICAL)
		launch->origin = ORIGIN_NONE;
	return outputs->passes_uninit && launch->origin ? find_origin(pair, launch) : 0;
}

/* Whether the launches differ only in uninitialised inputs, or in inputs computed from such. */
static bool only_uninit_differs(const struct launch_pair *pair, const struct diff_launch *launch)
{
	bool has_uninit = launch->input_count;

	for (size_t i = 0; i < launch->input_count; i++)
		for (size_t j = 0; j < launch->inputs[i].lineage_count; j++) {
			const struct lineage *lineage = &launch->inputs[i].lineages[j];

			if (lineage->origin != ORIGIN_INHERITED ||
			    !pair->diff->states[lineage->step].stems_from_uninit)
				return false;
		}
	for (size_t i = 0; i < pair->range_pair_count; i++)
		has_uninit |= pair->range_pairs[i].uninit_element_size != 0;
	return has_uninit && !launch->changes.count && launch->origin != ORIGIN_VARIABLE;
}

/* Whether a diverged result is in memory that the host can read without a command. */
static bool differs_in_host_memory(const struct launch_pair *pair, const struct judgement *results)
{
	for (size_t i = 0; i < results->count; i++) {
		const struct difference *result = &results->differences[i];
		uint64_t memory = pair->commands[0].accesses[result->typed_arg.access].memory;

		if (result->verdict == VERDICT_DIVERGED &&
		    timeline_object(pair->diff->timelines[0], memory)->is_host_visible)
			return true;
	}
	return false;
}

/*
 * Between pool processes with different tasks, a difference counts only if it starts from equal
 * inputs, or in a task that the other run lacks altogether.
 */
static bool may_be_other_task(const struct diff *diff, const struct diff_launch *launch)
{
	if (!diff->settings.has_other_tasks || launch->result.verdict != VERDICT_DIVERGED ||
	    launch->origin == ORIGIN_BORN)
		return false;
	if (launch->origin == ORIGIN_INHERITED &&
	    diff->states[launch->root].verdict == VERDICT_DIVERGED)
		return false;
	return !task_is_unshared(diff->settings.unshared_tasks, diff->timelines[0], launch->step);
}

/* Whether uninitialised inputs alone explain a divergence that the host never sees: 1, 0 or -1. */
static int is_unseen_uninit(const struct launch_pair *pair, const struct diff_launch *launch)
{
	if (launch->result.verdict != VERDICT_DIVERGED || !only_uninit_differs(pair, launch) ||
	    differs_in_host_memory(pair, &launch->result.judgement))
		return 0;

	int reaches_host = diff_reaches_host(pair->diff, pair->steps[0], pair->err);
	return reaches_host < 0 ? -1 : !reaches_host;
}

/* Why what was recorded of either launch may not be its work alone, or NULL. */
static const char *recorded_doubt(const struct launch_pair *pair)
{
	return pair->commands[0].doubt ? pair->commands[0].doubt : pair->commands[1].doubt;
}

/* Why a divergence cannot be held against the launch, or NULL if it can. */
static const char *inconclusive_reason(const struct launch_pair *pair,
				       const struct diff_launch *launch,
				       const struct step_state *state,
				       const struct output_result *outputs)
{
	if (launch->result.verdict != VERDICT_DIVERGED)
		return NULL;
	if (recorded_doubt(pair))
		return recorded_doubt(pair);
	if (state->stems_from_uninit)
		return "only never-written bytes set its inputs apart, and no read by the host "
		       "gets the results that differ";
	if (state->is_reordered)
		return "threads took their turns at its memory in another order, so only what "
		       "the host reads can be compared";
	if (outputs->may_be_only_uninit && !has_reason_to_differ(pair->diff, launch))
		return "its digests differ, but a light capture cannot show whether in more than "
		       "pointers and never-written bytes";
	return NULL;
}

/* Why a part of the results was left out of the comparison, or NULL if none was. */
static const char *partial_reason(const struct launch_pair *pair,
				  const struct output_result *outputs)
{
	if (outputs->passes_uninit)
		return "it passes on never-written bytes that differ, and the rest agrees";
	if (pair->has_unpaired_output)
		return "it writes to memory that it has in only one of the runs";
	if (outputs->has_excess)
		return "it writes more in one run than in the other, and the common part agrees";
	return NULL;
}

static int compare_pair(const struct launch_pair *pair, struct diff_launch *launch,
			struct step_state *state)
{
	struct launch_result *result = &launch->result;
	struct output_result outputs;

	if (compare_outputs_and_inputs(pair, launch, &outputs) < 0)
		return -1;
	set_verdict(launch, outputs.judgement.verdict,
		    outputs.judgement.verdict == VERDICT_SKIPPED ? outputs.judgement.reason : NULL);
	state->has_other_layout = outputs.has_other_layout;
	state->is_doubtful = recorded_doubt(pair) != NULL;
	state->passes_uninit = outputs.passes_uninit;
	for (size_t i = 0; i < result->judgement.count; i++) {
		const struct difference *difference = &result->judgement.differences[i];

		state->has_other_padding |= difference->comparison.differing_padding != 0;
		state->is_doubtful |= difference->is_inconclusive;
	}
	if (result->verdict == VERDICT_IDENTICAL && diff_selects(pair->diff, launch->step) &&
	    note_uploads_without_effect(pair) < 0)
		return -1;
	if (may_be_other_task(pair->diff, launch)) {
		set_verdict(launch, VERDICT_SKIPPED, diff_other_task_reason);
		launch->origin = ORIGIN_NONE;
		state->is_doubtful = true;
		return 0;
	}
	state->is_reordered = launch->origin == ORIGIN_REORDERED ||
			      (launch->origin == ORIGIN_INHERITED &&
			       pair->diff->states[launch->root].is_reordered);

	int is_unseen = is_unseen_uninit(pair, launch);
	if (is_unseen < 0)
		return -1;
	state->stems_from_uninit = is_unseen;

	const char *inconclusive = inconclusive_reason(pair, launch, state, &outputs);
	const char *partial = partial_reason(pair, &outputs);
	if (inconclusive)
		set_verdict(launch, VERDICT_SKIPPED, inconclusive);
	else if (partial && result->verdict <= VERDICT_CLOSE)
		skip_though_rest_agrees(launch, state, partial);
	else if (outputs.has_excess && diff_selects(pair->diff, launch->step))
		notes_add(&pair->diff->outcome.notes,
			  "%s writes more in one run than in the other; only the common part is "
			  "compared",
			  pair->kernels[0]->name);
	return 0;
}

/* Compares one side's results with the files of --expect. The worse side is kept in `all`. */
static int add_expected(const struct launch_pair *pair, int side, struct judgement *all,
			int *worst_side)
{
	const struct timeline *timeline = pair->diff->timelines[side];
	const struct command *command = &pair->commands[side];
	struct byte_source *own =
		must(arena_alloc(pair->arena, command->access_count, sizeof *own));
	struct judgement judgement;

	for (size_t i = 0; i < command->access_count; i++)
		own[i] = (struct byte_source){command->accesses[i].after, NULL, timeline->reader};
	if (launch_compare(pair->diff->settings.compare_options, timeline->types, command, own,
			   &judgement, pair->arena, pair->err) < 0)
		return -1;
	if (judgement.count &&
	    (!all->count || difference_order(judgement.differences, all->differences) <= 0)) {
		*all = judgement;
		*worst_side = side;
	}
	return 0;
}

/* Whether --expect names the argument: 1, 0 or -1. */
static int has_expectation(const struct launch_pair *pair, const struct difference *difference)
{
	const struct rule *rule = NULL;

	if (difference->typed_arg.argument >= 0 &&
	    rule_find(pair->diff->settings.compare_options, RULE_EXPECT,
		      pair->diff->timelines[0]->types, &pair->commands[0],
		      (size_t)difference->typed_arg.argument, &rule, pair->err) < 0)
		return -1;
	return rule != NULL;
}

/* For an argument that --expect names, the file is the reference for both captures. */
static int apply_expectations(const struct launch_pair *pair, struct diff_launch *launch)
{
	const struct judgement *between = &launch->result.judgement;
	struct judgement all = {0};

	if (add_expected(pair, 0, &all, &launch->expected_side) < 0 ||
	    add_expected(pair, 1, &all, &launch->expected_side) < 0)
		return -1;

	/* A skipped launch stays skipped, unless it diverges from the file. */
	bool decides =
		launch->result.verdict <= VERDICT_DIVERGED || all.verdict == VERDICT_DIVERGED;
	for (size_t i = 0; i < between->count; i++) {
		int is_replaced = has_expectation(pair, &between->differences[i]);

		if (is_replaced < 0)
			return -1;
		if (!is_replaced)
			judgement_add(&all, &between->differences[i], between->reason, pair->arena);
	}
	judgement_sort(&all);
	if (decides)
		set_verdict(launch, all.verdict,
			    all.verdict == VERDICT_SKIPPED ? all.reason : NULL);
	launch->result.judgement = all;
	return 0;
}

static int compare_steps(struct diff *diff, uint32_t step, struct diff_launch *launch,
			 struct step_state *state, struct arena *arena, struct error *err)
{
	bool has_rules = diff->settings.compare_options->rules && diff_selects(diff, launch->step);
	uint32_t partner = diff->alignment.steps[0][step];
	uint64_t result = diff->timelines[0]->steps[step].result;
	struct launch_pair pair;

	if (result && result == diff->timelines[1]->steps[partner].result && !has_rules)
		return 0;
	if (launch_pair_load(&pair, diff, step, arena, err) < 0)
		return -1;
	if (lacks_result(&pair, launch))
		return 0;
	if (compare_pair(&pair, launch, state) < 0)
		return -1;
	return has_rules ? apply_expectations(&pair, launch) : 0;
}

static int compare_printing(struct diff *diff, struct diff_launch *launch, struct step_state *state,
			    struct arena *arena, struct error *err)
{
	if (launch->result.verdict > VERDICT_CLOSE ||
	    diff->settings.compare_options->ignores_printf)
		return 0;

	int may_differ = printed_text_may_differ(diff, launch, arena, err);
	if (may_differ < 0)
		return -1;
	if (may_differ) {
		state->nearly_agrees = true;
		skip_though_rest_agrees(
			launch, state,
			"it may print other text, which no capture holds; 'replay' compares "
			"that" IGNORE_PRINTF_HINT);
	}
	return 0;
}

int compare_launch(struct diff *diff, uint32_t step, struct diff_launch *launch,
		   struct step_state *state, struct arena *arena, struct error *err)
{
	const struct timeline *timeline = diff->timelines[0];
	const struct timeline_step *own = &timeline->steps[step];

	assert(own->role == ROLE_LAUNCH);
	*launch = (struct diff_launch){
		.result = {.command = {.id = own->command, .launch.number = (int64_t)own->number},
			   .kernel = step_kernel(timeline, step)},
		.step = step,
		.partner = diff->alignment.steps[0][step],
		.uninit_argument = -1,
	};
	if (!launch->partner) {
		set_verdict(launch, VERDICT_SKIPPED, diff_unmatched_reason);
		return 0;
	}
	launch->repeats = repeated_launch(diff, (uint32_t[]){step, launch->partner});
	if (compare_steps(diff, launch->repeats ? launch->repeats : step, launch, state, arena,
			  err) < 0 ||
	    compare_printing(diff, launch, state, arena, err) < 0 ||
	    read_cache_check(diff->timelines[0], err) < 0)
		return -1;
	return read_cache_check(diff->timelines[1], err);
}

int diff_inspect_launch(struct diff *diff, uint32_t step, struct diff_launch *launch,
			struct arena *arena, struct error *err)
{
	return compare_launch(diff, step, launch, &(struct step_state){0}, arena, err);
}
