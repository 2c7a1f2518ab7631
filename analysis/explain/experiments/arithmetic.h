/*
 * The search among the floating-point controls, which arithmetic.c makes and arithmetic_findings.c
 * reports.
 */
#pragma once

#include "analysis/explain/experiments/fp_control.h"
#include "analysis/explain/observe/instrumented_pair.h"

#define FP_CONTROL_COUNT 6

struct arithmetic_search {
	const struct launch_analysis *analysis;
	struct instrumented_pair *facts;
	/* The control that fits the trace's first difference, or NULL. */
	const struct fp_control *traced;
	struct fp_options options[FP_CONTROL_COUNT];
	/* The best fix so far, its changes, and which of them are needed. */
	struct tested_fix best;
	struct fp_changes changes;
	bool *chosen;
	unsigned trials;
};

/* The trace's first origin that fits the control, or NULL. */
const struct traced_operation *arithmetic_origin(const struct arithmetic_search *work,
						 const struct fp_control *control);
/* The chosen changes without one control's; NULL if that drops none of them, or all. */
bool *arithmetic_without(const struct arithmetic_search *work, const struct fp_control *control);
/* How much difference remains without one control's changes. */
double arithmetic_share(const struct arithmetic_search *work, const struct fp_control *control);

void arithmetic_report(struct arithmetic_search *work);
void arithmetic_report_without_fix(struct arithmetic_search *work);
