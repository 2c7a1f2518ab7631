/* Oclgrind runs only some work-groups of a large launch, so a second run looks at the symptom. */
#include "analysis/explain/decide/oclgrind.h"

const struct oclgrind_fact *ask_oclgrind_sample(struct decision *decision)
{
	const struct oclgrind_fact *sample = ask_oclgrind(decision, SCOPE_SAMPLE);
	const struct oclgrind_result *result = &sample->result;
	bool is_partial =
		!oclgrind_is_whole(result) || !result->checks_races || !result->checks_uninit;

	if (sample->is_unavailable || (result->has_finished && is_partial))
		add_gap(decision, &sample->fact);
	return sample;
}

const struct oclgrind_fact *ask_oclgrind_about(struct decision *decision,
					       enum oclgrind_report_kind first,
					       enum oclgrind_report_kind last)
{
	const struct oclgrind_fact *sample = ask_oclgrind_sample(decision);

	if (oclgrind_reported(&sample->result, first, last) || !sample->result.has_finished ||
	    oclgrind_is_whole(&sample->result))
		return sample;

	/* A result that varies is a symptom too. */
	ask_repeatability(decision, 0);

	const struct oclgrind_fact *focused = ask_oclgrind(decision, SCOPE_SYMPTOM);
	return oclgrind_reported(&focused->result, first, last) ? focused : sample;
}
