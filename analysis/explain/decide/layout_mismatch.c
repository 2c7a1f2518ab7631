#include "analysis/explain/decide/decide.h"

void decide_layout_mismatch(struct decision *decision)
{
	(void)decision; /* STUB */
}
