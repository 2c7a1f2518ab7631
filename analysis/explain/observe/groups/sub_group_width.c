/*
 * Forces each width of sub-groups on a device that takes intel_reqd_sub_group_size. With a width
 * that it was not written for, a kernel may stray anywhere, so each has a process of its own.
 */
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/kernel_use.h"
#include "analysis/explain/observe/ndrange.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/instrument/sizes/sizes.h"

/* The usual first. A device refuses to build with a width that it lacks. */
static const uint64_t widths[] = {32, 16, 64, 8, 4};

struct width_trials {
	const struct launch_analysis *analysis;
	size_t side;
	const struct code *code;
	struct sub_group_use use;
	/* For each width. */
	bool is_tried[COUNT_OF(widths)];
	const struct byte_source *outputs[COUNT_OF(widths)];
};

static bool can_force_width(const struct side_result *side)
{
	const struct target *target = side->setup.target;

	return target && side->outputs &&
	       has_word(target->device.extensions, "cl_intel_required_subgroup_size");
}

static struct variation with_width(const struct width_trials *trials, size_t index)
{
	return (struct variation){.texts = code_require_width(trials->code, widths[index],
							      trials->analysis->result_arena)};
}

static const struct byte_source *outputs_with(struct width_trials *trials, size_t index)
{
	const struct launch_analysis *analysis = trials->analysis;

	if (!trials->is_tried[index]) {
		struct variation variation = with_width(trials, index);

		variation.is_isolated = true;
		trials->outputs[index] = analysis_outputs(
			analysis, &analysis->sides[trials->side].setup, &variation);
		trials->is_tried[index] = true;
	}
	return trials->outputs[index];
}

static bool is_assumed(const struct width_trials *trials, size_t index)
{
	return trials->use.assumed_widths & widths[index];
}

static void propose(struct width_trials *trials, size_t index, struct sub_group_width_fact *fact)
{
	const struct launch_analysis *analysis = trials->analysis;
	const struct side_result *side = &analysis->sides[trials->side];
	struct variation variation = with_width(trials, index);
	size_t alike = 0;

	fact->fact.answer = ANSWER_YES;
	fact->right_width = widths[index];
	fact->remedy = remedy_from_variation(analysis, &side->setup, &variation);
	for (size_t i = 0; i < COUNT_OF(widths); i++)
		if (analysis_same(analysis, side->outputs, outputs_with(trials, i))) {
			fact->own_width = widths[i];
			alike++;
		}
	if (alike > 1)
		fact->own_width = 0;
}

static bool try_to_agree(struct width_trials *trials, size_t index,
			 struct sub_group_width_fact *fact)
{
	const struct launch_analysis *analysis = trials->analysis;
	enum agreement agreement =
		analysis_agreement(analysis, analysis->sides[opposite_side(trials->side)].outputs,
				   outputs_with(trials, index));

	if (agreement == AGREEMENT_NONE)
		return false;
	propose(trials, index, fact);
	fact->remedy.agreement = agreement;
	return true;
}

/* If several widths will do, the remedy should name the one that the kernel was written for. */
static void remove_difference(struct width_trials *trials, struct sub_group_width_fact *fact)
{
	fact->fact.answer = ANSWER_NO;
	for (size_t i = 0; i < COUNT_OF(widths); i++)
		if (is_assumed(trials, i) && try_to_agree(trials, i, fact))
			return;
	for (size_t i = 0; i < COUNT_OF(widths); i++)
		if (try_to_agree(trials, i, fact))
			return;
}

/* If any width that the kernel suggests gives its present result, the kernel may well be right. */
static void provoke(struct width_trials *trials, struct sub_group_width_fact *fact)
{
	const struct launch_analysis *analysis = trials->analysis;
	const struct difference *effect = NULL;
	size_t first = 0;

	for (size_t i = 0; i < COUNT_OF(widths); i++) {
		if (!is_assumed(trials, i) || !outputs_with(trials, i))
			continue;

		const struct difference *change = analysis_difference(
			analysis, outputs_with(trials, i), analysis->sides[trials->side].outputs);
		if (!difference_is_beyond_rounding(change))
			return;
		if (!effect) {
			effect = change;
			first = i;
		}
	}
	fact->fact.effect = effect;
	if (effect)
		propose(trials, first, fact);
}

void observe_sub_group_width(const struct launch_analysis *analysis,
			     struct sub_group_width_fact *fact)
{
	struct width_trials trials = {
		analysis, .side = can_force_width(&analysis->sides[OTHER]) ? OTHER : REFERENCE};
	const struct side_result *side = &analysis->sides[trials.side];

	if (!can_force_width(side)) {
		if (difference_is_beyond_rounding(analysis->difference))
			fact->fact.reason = "neither side can be given another";
		return;
	}
	trials.code = analysis_code(analysis, &side->setup, NULL);
	if (!trials.code)
		return;

	const struct launch *range = analysis_range(analysis, trials.side);
	trials.use = code_sub_group_use(trials.code, ndrange_items(range->local, range->dimensions),
					analysis->result_arena);
	fact->device = side->name;
	fact->fact.location = trials.use.call;
	fact->has_other_lines = trials.use.has_other_lines;
	if (difference_is_beyond_rounding(analysis->difference))
		remove_difference(&trials, fact);
	else if (!trials.use.asks_width && !trials.use.requires_width)
		provoke(&trials, fact);
}
