/* The rules that follow up one run under Oclgrind. execution-order applies them to a closer run. */
#pragma once

#include "analysis/explain/decide/oclgrind.h"

void follow_up_races(struct decision *decision, const struct oclgrind_fact *oclgrind);
void follow_up_uninit_variables(struct decision *decision, const struct oclgrind_fact *oclgrind);

/* Whether the other side crashes, or differs by more than rounding. */
static inline bool has_gross_symptom(const struct decision *decision)
{
	return decision->sides->crash ||
	       difference_is_beyond_rounding(decision->sides->fact.effect);
}

/* The grade of a fault that is known to be there, but that no experiment provoked. */
static inline enum grade grade_by_symptom(const struct decision *decision, enum grade with_symptom)
{
	return has_gross_symptom(decision) ? with_symptom : GRADE_LATENT;
}

/*
 * Under Oclgrind, private and local memory start as zero. So if Oclgrind sees an uninitialised
 * value and no bad access, that value may be the index with which a real device strays.
 */
static inline bool stays_inside_with_zeros(const struct oclgrind_result *result)
{
	return result->has_finished && reported_uninit(result) &&
	       !oclgrind_reported(result, REPORT_BAD_READ, REPORT_BAD_WRITE);
}
