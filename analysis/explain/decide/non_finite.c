#include "analysis/explain/decide/decide.h"

void decide_non_finite(struct decision *decision)
{
	(void)decision; /* STUB */
}
