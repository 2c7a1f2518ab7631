#include "analysis/explain/decide/decide.h"

void decide_contraction(struct decision *decision)
{
	(void)decision; /* STUB */
}
