/* Bisects the range on a real device for the work-groups that show a symptom. */
#include "analysis/explain/observe/oclgrind/oclgrind_private.h"

static bool shows_in(const struct launch_analysis *analysis, struct symptom symptom,
		     const uint64_t from[3], const uint64_t counts[3])
{
	SCOPED_ARENA(arena);
	/* Work-groups that wait for absent ones never end. */
	struct variation window = {.limit_ns = analysis->explainer->settings.budget_ns / 16};

	id_remap_window(&window, &analysis_oclgrind_run(analysis)->whole, from, counts, &arena);
	return symptom.shows(analysis, symptom.context, window);
}

/* By halving. Returns false if the group that is left does not show the symptom by itself. */
static bool find_group(const struct launch_analysis *analysis, struct symptom symptom,
		       bool wants_last, uint64_t from[3])
{
	uint64_t counts[3];

	for (size_t d = 0; d < COUNT_OF(counts); d++)
		counts[d] = ndrange_groups_along(&analysis_oclgrind_run(analysis)->whole, d);
	if (!shows_in(analysis, symptom, from, counts))
		return false;
	for (size_t d = COUNT_OF(counts); d--;)
		while (counts[d] > 1) {
			uint64_t lower = counts[d] / 2, upper = counts[d] - lower, start = from[d];

			from[d] = wants_last ? start + lower : start;
			counts[d] = wants_last ? upper : lower;
			if (shows_in(analysis, symptom, from, counts))
				continue;
			from[d] = wants_last ? start : start + lower;
			counts[d] = wants_last ? lower : upper;
		}
	return shows_in(analysis, symptom, from, counts);
}

const struct oclgrind_run *oclgrind_focus_on(const struct launch_analysis *analysis,
					     struct symptom symptom)
{
	const struct oclgrind_run *sample = analysis_oclgrind_run(analysis);
	struct group_focus *focus = must(arena_alloc(analysis->scratch, 1, sizeof *focus));

	if (sample->reason || oclgrind_ran_all_groups(sample) ||
	    !find_group(analysis, symptom, false, focus->first))
		return NULL;
	if (!find_group(analysis, symptom, true, focus->last))
		memcpy(focus->last, focus->first, sizeof focus->last);

	struct oclgrind_run focused = oclgrind_run_focused(analysis, *sample, focus);
	return must(arena_copy(analysis->scratch, &focused, sizeof focused));
}

struct observed_symptom {
	const struct setup *setup;
	/* NULL for a crash. */
	const struct difference *difference;
};

static bool has_effect(const struct launch_analysis *analysis, const void *context,
		       struct variation window)
{
	SCOPED_ARENA(arena);
	const struct observed_symptom *effect = context;
	struct execution result = analysis_execute(analysis, effect->setup, &window, &arena);

	if (!effect->difference || !result.outputs)
		return !effect->difference && result.kind == OUTCOME_CRASHED;

	const struct typed_arg *typed_arg = &effect->difference->typed_arg;
	const struct sample *worst = &effect->difference->comparison.worst;
	const uint8_t *before = analysis->launch->inputs[typed_arg->access].data,
		      *after = result.outputs[typed_arg->access].data;
	uint64_t at = typed_arg->offset + worst->offset;
	return memcmp(before + at, after + at, worst->leaf->size) != 0;
}

static const struct oclgrind_run *focus_on_side(const struct launch_analysis *analysis,
						const struct setup *setup,
						const struct difference *difference)
{
	struct observed_symptom observed = {setup, difference};

	return oclgrind_focus_on(analysis, (struct symptom){has_effect, &observed});
}

const struct oclgrind_run *oclgrind_focus_on_crash(const struct launch_analysis *analysis)
{
	return focus_on_side(analysis, &analysis->sides[OTHER].setup, NULL);
}

const struct oclgrind_run *oclgrind_focus_on_difference(const struct launch_analysis *analysis,
							const struct difference *difference)
{
	if (!difference || difference->unmeasured || !difference->comparison.worst.leaf)
		return NULL;

	const struct oclgrind_run *focused =
		focus_on_side(analysis, &analysis->check_side.setup, difference);
	/* One side may store what is there already. */
	return focused ? focused
		       : focus_on_side(analysis, &analysis->sides[OTHER].setup, difference);
}
