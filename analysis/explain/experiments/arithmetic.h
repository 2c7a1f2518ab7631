/* The search among the levers, and what is concluded from it. */
#pragma once

#include "analysis/explain/experiments/fp_control.h"
#include "analysis/explain/source_facts.h"

#define FP_CONTROL_COUNT 6

struct arithmetic_search {
	struct launch_analysis *analysis;
	struct source_facts *facts;
	/* The lever that fits the trace, or NULL. */
	const struct fp_control *traced;
	struct fp_options options[FP_CONTROL_COUNT];
	/* The trial that came nearest, and what it was made of. */
	struct tested_fix best;
	struct fp_changes changes;
	bool *chosen;
	unsigned trials;
};

/* The first operation that the trace shows to differ and that fits the lever, or NULL. */
const struct traced_operation *arithmetic_origin(const struct arithmetic_search *work,
						 const struct fp_control *control);
/* The chosen measures but for a lever's; NULL if that leaves all or none. */
bool *arithmetic_without(const struct arithmetic_search *work, const struct fp_control *control);
/* How much of the difference comes back without a lever's measures. */
double arithmetic_share(const struct arithmetic_search *work, const struct fp_control *control);

void arithmetic_report(struct arithmetic_search *work);
void arithmetic_report_without_fix(struct arithmetic_search *work);
