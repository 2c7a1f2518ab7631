#include "analysis/explain/decide/decide.h"

void decide_missing_sync(struct decision *decision)
{
	(void)decision; /* STUB */
}
