#include "analysis/explain/decide/decide.h"

void decide_miscompile(struct decision *decision)
{
	(void)decision; /* STUB */
}
