#include "analysis/explain/experiments/experiments.h"

enum occasion {
	ALWAYS,
	/* Until a finding has settled the inquiry. */
	IF_UNSETTLED,
	/* Only if the sides differ, or the other crashes; by default, until that is settled. */
	IF_UNEXPLAINED,
	IF_DIFFERENT,
};

/*
 * Faults come first, since anything can follow from them. A compiler is tried before rounding is,
 * since a remedy for rounding changes the code, and so can hide a miscompilation.
 */
static const struct experiment {
	const char *activity;
	enum occasion occasion;
	void (*run)(struct inquiry *inquiry);
} experiments[] = {
	{"reading the expected values", IF_DIFFERENT, adopt_expectation},
	{"repeating", ALWAYS, try_repeating},
	{"checking bounds", ALWAYS, try_image_writes},
	{"checking bounds", ALWAYS, try_bounds},
	{"looking for races", ALWAYS, try_races},
	{"looking for unset variables", IF_UNSETTLED, try_unset_variables},
	{"looking closer", IF_UNSETTLED, try_closer_look},
	{"reordering work-items", IF_UNSETTLED, try_execution_order},
	{"reading Oclgrind's reports", IF_UNSETTLED, note_other_reports},
	{"building the source afresh", IF_UNSETTLED, try_stale_binary},
	{"trying flags", IF_UNEXPLAINED, try_flags},
	{"trying the recorded source", IF_UNEXPLAINED, try_edited_source},
	{"trying work-group sizes", IF_DIFFERENT, try_work_group_size},
	{"comparing macros", IF_UNEXPLAINED, try_device_macros},
	{"asking other compilers", IF_UNEXPLAINED, try_miscompile},
	{"trying other arithmetic", IF_UNEXPLAINED, try_arithmetic},
	{"asking other compilers", IF_UNEXPLAINED, try_miscompile_amid_rounding},
	{"asking for a second opinion", IF_UNEXPLAINED, try_second_opinion_on_noise},
	{"computing in double", IF_UNEXPLAINED, try_higher_precision},
	{"summing up", IF_UNEXPLAINED, give_up},
	{"summing up", IF_DIFFERENT, report_violation},
	{"computing in double", IF_DIFFERENT, measure_in_double},
	{"asking for a second opinion", IF_UNSETTLED, try_second_opinion},
};

static bool is_due(const struct inquiry *inquiry, enum occasion occasion)
{
	bool differs = inquiry->difference || !inquiry->parties[OTHER].outputs;

	if (inquiry->is_settled && (occasion == IF_UNSETTLED || occasion == IF_UNEXPLAINED))
		return false;
	return differs || occasion < IF_UNEXPLAINED;
}

void inquiry_experiment(struct inquiry *inquiry)
{
	for (size_t i = 0; i < COUNT_OF(experiments) && !lab_damage(inquiry->lab); i++) {
		const struct experiment *experiment = &experiments[i];

		if (!is_due(inquiry, experiment->occasion) ||
		    (!lab_time_left(inquiry->lab) && experiment->run != give_up))
			continue;
		study_report(inquiry->study, inquiry->specimen.kernel->name, experiment->activity);
		experiment->run(inquiry);
	}
}
