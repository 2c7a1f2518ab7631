#include "analysis/explain/decide/decide.h"

void decide_unwritten_output(struct decision *decision)
{
	(void)decision; /* STUB */
}
