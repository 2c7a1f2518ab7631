/* The verdict on a launch and its partner. */
#include "analysis/diff/diff_private.h"
#include "analysis/diff/recall.h"
#include "lib/compare/rule.h"
#include "lib/compare/text.h"

const char diff_unmatched_reason[] = "the other capture has no such launch";
const char diff_other_task_reason[] = "the runs divide the work among their processes differently, "
				      "so its counterpart may belong to another task";

bool diff_selects(const struct diff *diff, uint32_t step)
{
	const struct diff *numbering = diff->settings.numbering;
	const struct step *own = &diff->timelines[0]->steps[step];

	if (numbering && diff->settings.selection->range_count)
		return diff_partner(numbering, 1, step) &&
		       diff_selects(numbering, diff_partner(numbering, 1, step));
	return diff->selected_variants[own->variant] &&
	       selection_has_launch(diff->settings.selection, own->number);
}

static void withhold(struct diff_launch *launch, enum verdict verdict, const char *reason)
{
	launch->result.verdict = verdict;
	launch->result.reason = reason;
}

static bool changes_memory(const struct timeline *timeline, const struct step *step)
{
	for (uint32_t i = 0; i < step->use_count; i++)
		if (step_uses(timeline, step)[i].is_changed)
			return true;
	return false;
}

static bool is_repetition(const struct diff *diff, int side, uint32_t step, uint32_t earlier)
{
	const struct timeline *timeline = diff->timelines[side];
	const struct step *a = &timeline->steps[step], *b = &timeline->steps[earlier];

	return earlier && earlier < step && b->role == ROLE_LAUNCH && a->result == b->result &&
	       a->scalars == b->scalars && a->range == b->range && !changes_memory(timeline, a) &&
	       strcmp(step_name(timeline, step), step_name(timeline, earlier)) == 0;
}

/*
 * A launch that writes what is there already seems to touch nothing. If the same launch put it
 * there, on both sides, it has that one's results. Returns that one, or 0.
 */
static uint32_t repeated_launch(const struct diff *diff, const uint32_t steps[2])
{
	for (int side = 0; side < 2; side++) {
		const struct timeline *timeline = diff->timelines[side];
		const struct step *step = &timeline->steps[steps[side]];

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

static bool lacks_result(const struct pair *pair, struct diff_launch *launch)
{
	for (int side = 0; side < 2; side++) {
		const struct command *command = &pair->commands[side];
		bool has_failed = command->state == STATE_FAILED;

		if (command->state == STATE_DONE)
			continue;
		withhold(launch, has_failed ? VERDICT_FAILED : VERDICT_SKIPPED,
			 must(arena_printf(pair->arena, "%s in %s%s%s",
					   has_failed ? "it failed" : "it has no result",
					   reader_path(pair->diff->timelines[side]->reader),
					   command->reason ? ": " : "",
					   command->reason ? command->reason : "")));
		return true;
	}
	return false;
}

/* Whether anything but never-written bytes is known to differ at the launch. */
static bool has_reason_to_differ(const struct diff *diff, const struct diff_launch *launch)
{
	for (size_t i = 0; i < launch->input_count; i++) {
		const struct trail *trail = launch->inputs[i].trails;

		if (trail->onset == ONSET_INHERITED
			    ? diff->nodes[trail->step].verdict == VERDICT_DIVERGED
			    : trail->onset != ONSET_UNKNOWN)
			return true;
	}
	return launch->changes.count;
}

static void withhold_for_part(struct diff_launch *launch, struct node *node, const char *reason)
{
	node->is_partly_tolerated =
		launch->result.verdict == VERDICT_CLOSE || node->has_other_padding;
	withhold(launch, VERDICT_SKIPPED, reason);
}

/* Only a launch whose results differ has its inputs examined, so garbage takes a second pass. */
static int judge_with_inputs(const struct pair *pair, struct diff_launch *launch,
			     struct outputs *outputs)
{
	if (judge_outputs(pair, outputs) < 0)
		return -1;
	launch->result.judgement = outputs->judgement;
	if (outputs->judgement.verdict == VERDICT_IDENTICAL)
		return 0;
	if (find_onset(pair, launch) < 0)
		return -1;
	if (outputs->judgement.verdict != VERDICT_DIVERGED || launch->unwritten_argument < 0)
		return 0;
	if (judge_outputs(pair, outputs) < 0)
		return -1;
	launch->result.judgement = outputs->judgement;
	if (outputs->judgement.verdict == VERDICT_IDENTICAL)
		launch->onset = ONSET_NONE;
	return outputs->passes_garbage && launch->onset ? find_onset(pair, launch) : 0;
}

/* Whether the launch has garbage, or what came of garbage, and nothing else differs at it. */
static bool has_only_garbage(const struct pair *pair, const struct diff_launch *launch)
{
	bool has_garbage = launch->input_count;

	for (size_t i = 0; i < launch->input_count; i++)
		for (size_t j = 0; j < launch->inputs[i].trail_count; j++) {
			const struct trail *trail = &launch->inputs[i].trails[j];

			if (trail->onset != ONSET_INHERITED ||
			    !pair->diff->nodes[trail->step].stems_from_garbage)
				return false;
		}
	for (size_t i = 0; i < pair->slot_count; i++)
		has_garbage |= pair->slots[i].garbage_element_size != 0;
	return has_garbage && !launch->changes.count && launch->onset != ONSET_VARIABLE;
}

/* The host needs no command to read such memory. */
static bool differs_in_host_memory(const struct pair *pair, const struct judgement *results)
{
	for (size_t i = 0; i < results->count; i++) {
		const struct difference *result = &results->differences[i];
		uint64_t memory = pair->commands[0].accesses[result->subject.access].memory;

		if (result->verdict == VERDICT_DIVERGED &&
		    timeline_store(pair->diff->timelines[0], memory)->is_host_visible)
			return true;
	}
	return false;
}

/* Among workers with other tasks, only a difference that starts from the same inputs counts. */
static bool may_be_other_task(const struct diff *diff, const struct diff_launch *launch)
{
	return diff->settings.has_other_tasks && launch->result.verdict == VERDICT_DIVERGED &&
	       launch->onset != ONSET_BORN &&
	       (launch->onset != ONSET_INHERITED ||
		diff->nodes[launch->root].verdict != VERDICT_DIVERGED);
}

static int compare_pair(const struct pair *pair, struct diff_launch *launch, struct node *node)
{
	struct launch_result *result = &launch->result;
	const char *doubt =
		pair->commands[0].doubt ? pair->commands[0].doubt : pair->commands[1].doubt;
	struct outputs outputs;

	if (judge_with_inputs(pair, launch, &outputs) < 0)
		return -1;
	withhold(launch, outputs.judgement.verdict,
		 outputs.judgement.verdict == VERDICT_SKIPPED ? outputs.judgement.reason : NULL);
	node->has_other_layout = outputs.has_other_layout;
	node->is_doubtful = doubt;
	node->passes_garbage = outputs.passes_garbage;
	for (size_t i = 0; i < result->judgement.count; i++) {
		const struct difference *difference = &result->judgement.differences[i];

		node->has_other_padding |= difference->comparison.differing_padding != 0;
		node->is_doubtful |= difference->has_only_addresses;
	}
	if (result->verdict == VERDICT_IDENTICAL && diff_selects(pair->diff, launch->step) &&
	    note_idle_uploads(pair) < 0)
		return -1;
	if (may_be_other_task(pair->diff, launch)) {
		withhold(launch, VERDICT_SKIPPED, diff_other_task_reason);
		launch->onset = ONSET_NONE;
		node->is_doubtful = true;
		return 0;
	}
	node->is_reordered =
		launch->onset == ONSET_REORDERED ||
		(launch->onset == ONSET_INHERITED && pair->diff->nodes[launch->root].is_reordered);

	int counts = result->verdict == VERDICT_DIVERGED && has_only_garbage(pair, launch) &&
				     !differs_in_host_memory(pair, &result->judgement)
			     ? diff_reaches_host(pair->diff, pair->steps[0], pair->err)
			     : 1;
	if (counts < 0)
		return -1;
	node->stems_from_garbage = !counts;
	if (result->verdict == VERDICT_DIVERGED && doubt)
		withhold(launch, VERDICT_SKIPPED, doubt);
	else if (node->stems_from_garbage)
		withhold(launch, VERDICT_SKIPPED,
			 "only never-written bytes set its inputs apart, and no read by the host "
			 "gets the results that differ");
	else if (result->verdict == VERDICT_DIVERGED && node->is_reordered)
		withhold(launch, VERDICT_SKIPPED,
			 "threads took their turns at its memory in another order, so only what "
			 "the host reads can be compared");
	else if (outputs.may_be_garbage && !has_reason_to_differ(pair->diff, launch))
		withhold(launch, VERDICT_SKIPPED,
			 "its digests differ, but a light capture cannot show whether in more than "
			 "pointers and never-written bytes");
	else if (result->verdict <= VERDICT_CLOSE && outputs.passes_garbage)
		withhold_for_part(
			launch, node,
			"it passes on never-written bytes that differ, and the rest agrees");
	else if (result->verdict <= VERDICT_CLOSE && pair->has_lone_output)
		withhold_for_part(launch, node,
				  "it writes to memory that it has in only one of the runs");
	else if (result->verdict <= VERDICT_CLOSE && outputs.has_excess)
		withhold_for_part(
			launch, node,
			"it writes more in one run than in the other, and the common part agrees");
	else if (outputs.has_excess && diff_selects(pair->diff, launch->step))
		notes_add(&pair->diff->outcome.notes,
			  "%s writes more in one run than in the other; only the common part is "
			  "compared",
			  pair->kernels[0]->name);
	return 0;
}

/* Holds one side's results against the files of --expect, and adds what differs. */
static int add_expected(const struct pair *pair, int side, struct judgement *all, int *worst_side)
{
	const struct timeline *timeline = pair->diff->timelines[side];
	const struct command *command = &pair->commands[side];
	struct byte_source *own =
		must(arena_alloc(pair->arena, command->access_count, sizeof *own));
	struct judgement judgement;

	for (size_t i = 0; i < command->access_count; i++)
		own[i] = (struct byte_source){command->accesses[i].after, NULL, timeline->reader};
	if (judge_launch(pair->diff->settings.judge, timeline->types, command, own, &judgement,
			 pair->arena, pair->err) < 0)
		return -1;
	if (judgement.count &&
	    (!all->count || difference_order(judgement.differences, all->differences) <= 0)) {
		*all = judgement;
		*worst_side = side;
	}
	return 0;
}

static int has_expectation(const struct pair *pair, const struct difference *difference)
{
	const struct rule *rule = NULL;

	if (difference->subject.argument >= 0 &&
	    rule_find(pair->diff->settings.judge, RULE_EXPECT, pair->diff->timelines[0]->types,
		      &pair->commands[0], (size_t)difference->subject.argument, &rule,
		      pair->err) < 0)
		return -1;
	return rule != NULL;
}

/* The user's file replaces the first capture as the reference, for both of them. */
static int apply_expectations(const struct pair *pair, struct diff_launch *launch)
{
	const struct judgement *between = &launch->result.judgement;
	struct judgement all = {0};

	if (add_expected(pair, 0, &all, &launch->expected_side) < 0 ||
	    add_expected(pair, 1, &all, &launch->expected_side) < 0)
		return -1;

	/* A launch that was skipped stays so, unless the file itself speaks against it. */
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
		withhold(launch, all.verdict, all.verdict == VERDICT_SKIPPED ? all.reason : NULL);
	launch->result.judgement = all;
	return 0;
}

static int compare_steps(struct diff *diff, uint32_t step, struct diff_launch *launch,
			 struct node *node, struct arena *arena, struct error *err)
{
	bool has_rules = diff->settings.judge->rules && diff_selects(diff, launch->step);
	uint32_t partner = diff->alignment.steps[0][step];
	uint64_t result = diff->timelines[0]->steps[step].result;
	struct pair pair;

	if (result && result == diff->timelines[1]->steps[partner].result && !has_rules)
		return 0;
	if (pair_load(&pair, diff, step, arena, err) < 0)
		return -1;
	if (lacks_result(&pair, launch))
		return 0;
	if (compare_pair(&pair, launch, node) < 0)
		return -1;
	return has_rules ? apply_expectations(&pair, launch) : 0;
}

static int compare_printing(struct diff *diff, struct diff_launch *launch, struct node *node,
			    struct arena *arena, struct error *err)
{
	if (launch->result.verdict > VERDICT_CLOSE || diff->settings.judge->ignores_printf)
		return 0;

	int may_differ = printed_text_may_differ(diff, launch, arena, err);
	if (may_differ > 0) {
		node->nearly_agrees = true;
		withhold_for_part(
			launch, node,
			"it may print other text, which no capture holds; 'replay' compares "
			"that" IGNORE_PRINTF_HINT);
	}
	return MIN(may_differ, 0);
}

int compare_launch(struct diff *diff, uint32_t step, struct diff_launch *launch, struct node *node,
		   struct arena *arena, struct error *err)
{
	const struct timeline *timeline = diff->timelines[0];
	const struct step *own = &timeline->steps[step];

	*launch = (struct diff_launch){
		.result = {.command = {.id = own->command, .launch.number = (int64_t)own->number},
			   .kernel = timeline->variants[own->variant].kernel},
		.step = step,
		.partner = diff->alignment.steps[0][step],
		.unwritten_argument = -1,
	};
	if (!launch->partner) {
		withhold(launch, VERDICT_SKIPPED, diff_unmatched_reason);
		return 0;
	}
	launch->repeats = repeated_launch(diff, (uint32_t[]){step, launch->partner});
	if (compare_steps(diff, launch->repeats ? launch->repeats : step, launch, node, arena,
			  err) < 0 ||
	    compare_printing(diff, launch, node, arena, err) < 0 ||
	    recall_check(diff->timelines[0], err) < 0)
		return -1;
	return recall_check(diff->timelines[1], err);
}

int diff_inspect_launch(struct diff *diff, uint32_t step, struct diff_launch *launch,
			struct arena *arena, struct error *err)
{
	return compare_launch(diff, step, launch, &(struct node){0}, arena, err);
}
