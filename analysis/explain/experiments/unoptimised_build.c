/* With only one compiler at hand, compares the recording with that compiler's unoptimised build. */
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/experiments/fp_control.h"
#include "analysis/explain/observe/instrumented_pair.h"
#include "analysis/explain/observe/oclgrind.h"

static bool has_one_compiler(const struct launch_analysis *analysis)
{
	const struct side_result *reference = &analysis->sides[REFERENCE];

	return reference->outputs && analysis->texts.count && !analysis->possible_ub &&
	       reference->setup.target == analysis->sides[OTHER].setup.target;
}

static void hold_against_unoptimised(const struct launch_analysis *analysis)
{
	const struct side_result *reference = &analysis->sides[REFERENCE];
	struct setup setup = {reference->setup.target, &analysis->explainer->unoptimised};
	const struct byte_source *outputs = analysis_outputs(analysis, &setup, NULL);

	if (!outputs || analysis_agreement(analysis, reference->outputs, outputs) != AGREEMENT_NONE)
		return;
	analysis_replace_other_side(analysis, setup, outputs);
	analysis->sides[OTHER].name = "unoptimised";
	try_focused_run(analysis);
	if (!analysis->is_explained)
		try_miscompile(analysis);
	if (!analysis->is_explained && !analysis->possible_ub &&
	    runner_time_left(analysis->runner) && !relaxing_text(analysis, &reference->setup) &&
	    instrumented_pair_rounding(analysis_instrumented_pair(analysis))->answer ==
		    ROUNDING_CANNOT)
		note_possible_ub(analysis,
				 "with " OPT_DISABLE " its result differs by more than rounding; "
				 "give --add-flags " OPT_DISABLE " to look into that");
}

static bool oclgrind_confirms(const struct launch_analysis *analysis)
{
	const struct oclgrind_run *oclgrind = analysis_oclgrind_run(analysis);

	return oclgrind->outputs && oclgrind_ran_all_groups(oclgrind) &&
	       analysis_agreement(analysis, analysis->sides[REFERENCE].outputs,
				  oclgrind->outputs) != AGREEMENT_NONE;
}

void try_unoptimised_build(const struct launch_analysis *analysis)
{
	if (!analysis->difference && has_one_compiler(analysis) && !oclgrind_confirms(analysis))
		hold_against_unoptimised(analysis);
}

void try_unoptimised_build_on_noise(const struct launch_analysis *analysis)
{
	const struct explainer *explainer = analysis->explainer;
	const struct target *target =
		explainer_recorded_target(explainer, analysis->launch->recorded);

	if (target != analysis->sides[OTHER].setup.target || !analysis->texts.count ||
	    analysis_has_expected_file(analysis) ||
	    try_stale_local_memory(analysis, &(struct setup){target, &explainer->recorded}, NULL) !=
		    STALE_MATTERS ||
	    try_stale_local_memory(analysis, &(struct setup){target, &explainer->unoptimised},
				   NULL) != STALE_HARMLESS)
		return;
	/* That is also why the device may not have given the recorded result again. */
	analysis->sides[REFERENCE].setup.target = target;
	if (has_one_compiler(analysis))
		hold_against_unoptimised(analysis);
}
