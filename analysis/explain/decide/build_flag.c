#include "analysis/explain/decide/decide.h"

void decide_build_flag(struct decision *decision)
{
	(void)decision; /* STUB */
}
