#include "analysis/explain/decide/decide.h"

void decide_uninitialized_memory(struct decision *decision)
{
	(void)decision; /* STUB */
}
