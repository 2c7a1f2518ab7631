/* Of two runs, the host uploaded other data, and nothing else is needed for the difference. */
#include "analysis/explain/decide/two_runs.h"

void decide_host_input(struct decision *decision)
{
	struct host_blame blame = blame_host(decision);

	if (blame.change && blame.change->kind == HOST_UPLOAD && !blame.is_rounding)
		conclude_from_blame(decision, CAUSE_HOST_INPUT, &blame);
}
