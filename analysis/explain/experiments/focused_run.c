/* Bisects the range on a real device for the work-groups that show a symptom. */
#include "analysis/explain/experiments/focused_run.h"

#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/observe/oclgrind.h"

static bool shows_in(const struct launch_analysis *analysis, struct symptom symptom,
		     const uint64_t from[3], const uint64_t counts[3])
{
	SCOPED_ARENA(arena);
	/* Work-groups that wait for absent ones never end. */
	struct variation window = {.limit_ns = runner_time_left(analysis->runner) / 8};

	id_remap_window(&window, &analysis->shared->oclgrind->whole, from, counts, &arena);
	return symptom.shows(analysis, symptom.context, window);
}

/* By halving. Returns false if the group that is left does not show the symptom by itself. */
static bool find_group(const struct launch_analysis *analysis, struct symptom symptom,
		       bool wants_last, uint64_t from[3])
{
	uint64_t counts[3];

	for (size_t d = 0; d < COUNT_OF(counts); d++)
		counts[d] = ndrange_groups_along(&analysis->shared->oclgrind->whole, d);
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

bool focus_on_symptom(const struct launch_analysis *analysis, struct symptom symptom)
{
	const struct oclgrind_run *sample = analysis_oclgrind_run(analysis);
	struct group_focus *focus = must(arena_alloc(analysis->scratch, 1, sizeof *focus));

	if (sample->reason || oclgrind_ran_all_groups(sample) ||
	    !find_group(analysis, symptom, false, focus->first))
		return false;
	if (!find_group(analysis, symptom, true, focus->last))
		memcpy(focus->last, focus->first, sizeof focus->last);

	struct oclgrind_run closer = oclgrind_rerun_focused(analysis, focus);
	if (closer.reports.count)
		analysis->shared->oclgrind =
			must(arena_copy(analysis->scratch, &closer, sizeof closer));
	else if (!closer.reason)
		add_ruled_out(analysis,
			      "Oclgrind finds no fault in the work-groups where it shows");
	return closer.reports.count;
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

static bool focus_on_side(const struct launch_analysis *analysis, const struct setup *setup,
			  const struct difference *difference)
{
	return focus_on_symptom(analysis, (struct symptom){has_effect, &(struct observed_symptom){
									       setup, difference}});
}

bool focus_on_difference(const struct launch_analysis *analysis,
			 const struct difference *difference)
{
	if (!difference || difference->unmeasured || !difference->comparison.worst.leaf)
		return false;

	/* One side may store what is there already. */
	size_t known = analysis->ruled_out.count;
	return focus_on_side(analysis, &analysis->check_side.setup, difference) ||
	       (analysis->ruled_out.count == known &&
		focus_on_side(analysis, &analysis->sides[OTHER].setup, difference));
}

void try_focused_run(const struct launch_analysis *analysis)
{
	const struct side_result *other = &analysis->sides[OTHER];
	const struct difference *difference = difference_is_beyond_rounding(analysis->difference)
						      ? analysis->difference
						      : analysis->noise;

	if (other->outputs ? focus_on_difference(analysis, difference)
			   : focus_on_side(analysis, &other->setup, NULL))
		recheck_oclgrind_reports(analysis);
}

void recheck_oclgrind_reports(const struct launch_analysis *analysis)
{
	try_image_writes(analysis);
	try_bounds(analysis);
	try_races(analysis);
	if (!analysis->is_explained)
		try_uninit_variables(analysis);
}
