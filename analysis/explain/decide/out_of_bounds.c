#include "analysis/explain/decide/decide.h"

void decide_out_of_bounds(struct decision *decision)
{
	(void)decision; /* STUB */
}
