#include "analysis/explain/decide/decide.h"

void decide_math_accuracy(struct decision *decision)
{
	(void)decision; /* STUB */
}
