/* The list of experiments. Their order matters, since a finding turns most later ones off. */
#include "analysis/explain/experiments/experiments.h"

enum condition {
	ALWAYS,
	/* Only while `is_explained` is not set. */
	UNTIL_EXPLAINED,
	/* Only if the sides differ or the other side crashes, and `is_explained` is not set. */
	IF_UNEXPLAINED,
	/* Only if the sides differ or the other side crashes. */
	IF_DIFFERENT,
};

/*
 * Faults come first, since any difference can follow from them. Miscompilation is tested before
 * rounding, since a fix for rounding changes the code, and so can hide a miscompilation. `activity`
 * is shown as progress.
 */
static const struct experiment {
	const char *activity;
	enum condition condition;
	void (*run)(struct launch_analysis *analysis);
} experiments[] = {
	{"reading the expected values", IF_DIFFERENT, use_expected_file},
	{"repeating", ALWAYS, try_repeating},
	{"checking bounds", ALWAYS, try_image_writes},
	{"checking bounds", ALWAYS, try_bounds},
	{"looking for races", ALWAYS, try_races},
	{"looking for unset variables", UNTIL_EXPLAINED, try_uninit_variables},
	{"looking closer", UNTIL_EXPLAINED, try_focused_run},
	{"reordering work-items", UNTIL_EXPLAINED, try_execution_order},
	{"reading Oclgrind's reports", UNTIL_EXPLAINED, note_other_reports},
	{"building the source afresh", UNTIL_EXPLAINED, try_stale_binary},
	{"trying flags", IF_UNEXPLAINED, try_flags},
	{"trying the recorded source", IF_UNEXPLAINED, try_edited_source},
	{"trying work-group sizes", IF_DIFFERENT, try_work_group_size},
	{"comparing macros", IF_UNEXPLAINED, try_device_macros},
	{"asking other compilers", IF_UNEXPLAINED, try_miscompile},
	{"trying other arithmetic", IF_UNEXPLAINED, try_arithmetic},
	{"asking other compilers", IF_UNEXPLAINED, try_miscompile_after_rounding},
	{"asking for a second opinion", IF_UNEXPLAINED, try_unoptimised_build_on_noise},
	{"computing in double", IF_UNEXPLAINED, try_higher_precision},
	{"summing up", IF_UNEXPLAINED, report_unexplained},
	{"summing up", IF_DIFFERENT, report_violation},
	{"computing in double", IF_DIFFERENT, measure_in_double},
	{"asking for a second opinion", UNTIL_EXPLAINED, try_unoptimised_build},
};

static bool is_due(const struct launch_analysis *analysis, enum condition condition)
{
	bool differs = analysis->difference || !analysis->sides[OTHER].outputs;

	if (analysis->is_explained && (condition == UNTIL_EXPLAINED || condition == IF_UNEXPLAINED))
		return false;
	return differs || condition < IF_UNEXPLAINED;
}

void run_experiments(struct launch_analysis *analysis)
{
	for (size_t i = 0; i < COUNT_OF(experiments) && !runner_error(analysis->runner); i++) {
		const struct experiment *experiment = &experiments[i];

		if (!is_due(analysis, experiment->condition) ||
		    (!runner_time_left(analysis->runner) && experiment->run != report_unexplained))
			continue;
		explainer_show_progress(analysis->explainer, analysis->launch.kernel->name,
					experiment->activity);
		experiment->run(analysis);
	}
}
