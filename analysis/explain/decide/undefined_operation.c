#include "analysis/explain/decide/decide.h"

void decide_undefined_operation(struct decision *decision)
{
	(void)decision; /* STUB */
}
