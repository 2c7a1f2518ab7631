#include "analysis/explain/decide/decide.h"

void decide_failed_call(struct decision *decision)
{
	(void)decision; /* STUB */
}
