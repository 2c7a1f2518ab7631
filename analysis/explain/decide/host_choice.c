/*
 * Of two runs, the host chose other code, sizes or arguments. A choice that changes only the
 * rounding, such as a tuned work-group size, is no fault, and is reported as the freedom it is.
 */
#include "analysis/explain/decide/two_runs.h"

void decide_host_choice(struct decision *decision)
{
	struct host_blame blame = blame_host(decision);

	if (!blame.change)
		return;
	if (blame.is_rounding && blame.changes_groups)
		conclude_from_blame(decision, CAUSE_EXECUTION_ORDER, &blame);
	else if (blame.is_rounding)
		conclude_from_blame(decision, CAUSE_MATH_ACCURACY, &blame);
	else if (blame.change->kind != HOST_UPLOAD)
		conclude_from_blame(decision, CAUSE_HOST_CHOICE, &blame);
}
