#include "analysis/explain/decide/decide.h"

void decide_execution_order(struct decision *decision)
{
	(void)decision; /* STUB */
}
