#include "analysis/explain/decide/decide.h"

void decide_denormals(struct decision *decision)
{
	(void)decision; /* STUB */
}
