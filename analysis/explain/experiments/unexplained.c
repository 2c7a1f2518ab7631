/* Reports what is known when no experiment has found the cause. */
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/observe/instrumented_pair.h"
#include "analysis/explain/observe/oclgrind.h"

static const char *summary_for(const struct launch_analysis *analysis,
			       enum rounding_answer rounding)
{
	const struct side_result *other = &analysis->sides[OTHER];

	if (!runner_time_left(analysis->runner))
		return "The time ran out before the cause was found.";
	if (analysis->possible_ub)
		return analysis_printf(analysis, "The kernel may be at fault: %s.",
				       analysis->possible_ub);
	if (other->reason)
		return analysis_printf(analysis, "On %s, %s.", other->name, other->reason);
	if (rounding != ROUNDING_CANNOT && rounding != ROUNDING_NONE)
		return "No experiment found the cause.";
	return analysis_has_expected_file(analysis)
		       ? "Rounding cannot explain it: the kernel computes something other than the "
			 "file holds."
		       : "Rounding cannot explain it, and no experiment found what does.";
}

/* With source, other orders of the work-items have been tried, and have not accounted for it. */
static void report_noise(const struct launch_analysis *analysis)
{
	bool is_untried = !analysis->texts.count;
	struct finding *finding = add_finding(
		analysis, is_untried ? CAUSE_EXECUTION_ORDER : CAUSE_UNEXPLAINED,
		"The result changes from run to run on one device, so the sides need not "
		"differ at all.");

	finding->is_guess = is_untried;
	if (analysis->possible_ub)
		add_evidence(analysis, finding, "%s", analysis->possible_ub);
	add_ruled_out_as_evidence(analysis, finding);
	if (!analysis->shared->oclgrind || !oclgrind_is_clean(analysis->shared->oclgrind))
		finding->remedy.text = "Look for work-items that share memory without a barrier.";
}

static void cite_simulation(const struct launch_analysis *analysis, struct finding *finding,
			    const struct oclgrind_run *oclgrind)
{
	const struct oclgrind_report *report =
		oclgrind_find_report(oclgrind, REPORT_OTHER, REPORT_OTHER);

	if (report && !finding->location.line)
		finding->location = oclgrind_entity_location(analysis, report->entities);
	for (size_t i = 0; oclgrind->outputs && oclgrind_ran_all_groups(oclgrind) && i < SIDE_COUNT;
	     i++) {
		const struct side_result *side = &analysis->sides[i];

		if (!is_oclgrind(analysis, &side->setup) &&
		    analysis_agreement(analysis, side->outputs, oclgrind->outputs) !=
			    AGREEMENT_NONE)
			add_evidence(analysis, finding, "Oclgrind, unoptimised, agrees with %s",
				     side->name);
	}
}

void report_unexplained(const struct launch_analysis *analysis)
{
	/* A miscompiled kernel can be noisy too, so this comes after all else. */
	if (analysis->noise && runner_time_left(analysis->runner)) {
		report_noise(analysis);
		return;
	}

	const struct side_result *other = &analysis->sides[OTHER];
	bool can_analyse = analysis->difference && runner_time_left(analysis->runner);
	struct instrumented_pair *facts = can_analyse ? analysis_instrumented_pair(analysis) : NULL;
	const struct rounding *rounding = facts ? instrumented_pair_rounding(facts) : NULL;
	struct finding *finding = add_finding(analysis, CAUSE_UNEXPLAINED, NULL);

	if (facts) {
		if (difference_is_beyond_rounding(analysis->difference) && !analysis->possible_ub)
			try_undefined_behaviour(analysis, other);
		add_evidence(analysis, finding, "%s", rounding->text);
		instrumented_pair_cite_operation(facts, finding,
						 instrumented_pair_trace(facts)->first);
	}
	finding->summary = summary_for(analysis, rounding ? rounding->answer : ROUNDING_UNKNOWN);

	if (other->reason && analysis->possible_ub)
		add_evidence(analysis, finding, "On %s, %s", other->name, other->reason);
	else if (other->reason && runner_time_left(analysis->runner))
		describe_crash(analysis, finding);
	if (analysis->noise)
		add_evidence(analysis, finding, "The result changes from run to run on one device");
	if (analysis->shared->oclgrind)
		cite_simulation(analysis, finding, analysis->shared->oclgrind);
	add_ruled_out_as_evidence(analysis, finding);
	if (!finding->evidence.count)
		add_evidence(analysis, finding, "No experiment could be made");
	if (!runner_time_left(analysis->runner))
		finding->remedy.text = "Give more time with --budget, or select this launch alone.";
}
