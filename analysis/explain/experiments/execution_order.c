/*
 * Runs the work-items in reverse order. That reliably shows a dependence on their order, which
 * repeating shows only by luck.
 */
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/experiments/focused_run.h"
#include "analysis/explain/experiments/fp_control.h"
#include "analysis/explain/observe/oclgrind.h"
#include "analysis/explain/observe/reorder.h"
#include "analysis/explain/observe/source_search.h"

/* One other order is a small sample of what all orders can do. */
#define MARGIN 100

static bool accounts_for_difference(const struct launch_analysis *analysis,
				    const struct difference *effect)
{
	return !difference_is_beyond_rounding(analysis->difference) ||
	       difference_error(analysis->difference) <= MARGIN * difference_error(effect);
}

/* The atomic operation on the memory that differs; else any, which may hand out places in it. */
static struct source_location find_atomic(const struct launch_analysis *analysis,
					  const struct difference *effect)
{
	size_t count = analysis->launch->command.access_count;

	for (size_t i = 0; i < count; i++) {
		struct source_location location =
			oclgrind_locate_atomic(analysis, (effect->typed_arg.access + i) % count);

		if (location.line)
			return location;
	}
	/* It may be on local memory. */
	return source_find_call(analysis, "atom", NULL);
}

static void describe(const struct launch_analysis *analysis, struct finding *finding,
		     const struct reordering *reordering)
{
	if (reordering->difference)
		add_reordering_evidence(analysis, finding, reordering);
	if (analysis->noise)
		add_evidence(analysis, finding, "The result changes from run to run on one device");
}

static void report_atomics(const struct launch_analysis *analysis,
			   const struct reordering *reordering, const struct difference *effect,
			   bool is_checked)
{
	struct finding *finding =
		(accounts_for_difference(analysis, effect) ? add_finding : add_latent_finding)(
			analysis, CAUSE_EXECUTION_ORDER,
			"The result depends on the order in which work-items reach an atomic "
			"operation, and no device promises one.");

	/* Unless Oclgrind has checked the launch, a fault can be what makes a result vary that
	 * much. */
	finding->is_guess = !is_checked && analysis->noise && difference_is_beyond_rounding(effect);
	describe(analysis, finding, reordering);
	finding->location = find_atomic(analysis, effect);
	if (!finding->difference) {
		finding->difference = effect;
		finding->sides[REFERENCE] = "one order";
		finding->sides[OTHER] = "another";
	}
	finding->remedy.text =
		effect->comparison.differing_floats && !difference_is_beyond_rounding(effect)
			? "Compare with a tolerance; or add up in a fixed order, or in integers."
			: "Sort the results before comparing them, or give each work-item a fixed "
			  "place.";
}

static void report_race(const struct launch_analysis *analysis, const struct reordering *reordering)
{
	struct finding *finding = add_finding(
		analysis, CAUSE_DATA_RACE,
		"The result depends on the order of the work-items, though none uses an atomic "
		"operation.");

	/* A result that varies anyway changes with another order too, whatever the cause. */
	finding->is_guess = analysis->noise;
	describe(analysis, finding, reordering);
	finding->remedy.text =
		"Look for memory that one work-item writes and another uses, with no "
		"barrier between.";
}

/*
 * With relaxed flags, a work-item's place in a vector loop can decide how it rounds. And a
 * miscompiled kernel can depend on the order where its source does not.
 */
static struct reordering reorder_fairly(const struct launch_analysis *analysis, bool has_atomics)
{
	struct variation strict = {.dropped_flags =
					   relaxing_text(analysis, &analysis->check_side.setup)};
	struct reordering reordering = reorder_on_check_side(analysis, strict);

	strict.added_flags = OPT_DISABLE;
	return difference_is_beyond_rounding(reordering.difference) && !has_atomics
		       ? reorder_on_check_side(analysis, strict)
		       : reordering;
}

void try_execution_order(const struct launch_analysis *analysis)
{
	const struct oclgrind_run *oclgrind = analysis_oclgrind_run(analysis);
	bool has_atomics =
		kernel_may_call(analysis, "atom_") || kernel_may_call(analysis, "atomic_");
	bool is_checked =
		!oclgrind->reason && oclgrind->checks_races && oclgrind_ran_all_groups(oclgrind);

	if (!analysis->texts.count || (is_checked && !has_atomics))
		return;

	struct reordering reordering = reorder_fairly(analysis, has_atomics);
	const struct difference *effect = reordering.difference;
	if (difference_is_beyond_rounding(effect) && focus_on_difference(analysis, effect))
		recheck_oclgrind_reports(analysis);
	if (analysis->is_explained)
		return;
	if (!effect || difference_error(analysis->noise) > difference_error(effect))
		effect = analysis->noise;
	if (has_atomics && effect)
		report_atomics(analysis, &reordering, effect, is_checked);
	else if (difference_is_beyond_rounding(reordering.difference))
		report_race(analysis, &reordering);
	else if (reordering.reason)
		note_skipped(analysis, "other orders of the work-items", reordering.reason);
	else
		add_ruled_out(analysis, "The order of the work-items does not matter on %s",
			      reordering.device);
}
