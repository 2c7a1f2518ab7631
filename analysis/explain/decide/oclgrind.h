/* How rules ask for Oclgrind's reports. */
#pragma once

#include "analysis/explain/decide/decide.h"

/* The run of SCOPE_SAMPLE. Whatever it leaves unchecked becomes a gap. */
const struct oclgrind_fact *ask_oclgrind_sample(struct decision *decision);
/*
 * The first run that has a report of a kind from `first` to `last`: the sample, or else the
 * work-groups that show a symptom. If neither has one, the sample.
 */
const struct oclgrind_fact *ask_oclgrind_about(struct decision *decision,
					       enum oclgrind_report_kind first,
					       enum oclgrind_report_kind last);

/* The variant for questions that follow up this run's reports. */
static inline enum oclgrind_scope scope_of(const struct oclgrind_fact *oclgrind)
{
	return (enum oclgrind_scope)oclgrind->fact.question.variant;
}
