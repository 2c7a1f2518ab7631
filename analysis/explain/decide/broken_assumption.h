/* Undefined behaviour that only an optimiser exposes. */
#pragma once

#include "analysis/explain/decide/decide.h"

/*
 * Adds a finding if the kernel breaks a known assumption, and a doubt if it may break another.
 * Returns true only if the check was made, and found nothing.
 */
bool keeps_assumptions(struct decision *decision);
/*
 * Adds a doubt, and returns false, if the trace met an operation without a defined result. A
 * compiler may assume that none happens.
 */
bool keeps_to_defined_operations(struct decision *decision, const struct trace_fact *trace);
