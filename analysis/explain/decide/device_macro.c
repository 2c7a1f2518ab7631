#include "analysis/explain/decide/decide.h"

void decide_device_macro(struct decision *decision)
{
	(void)decision; /* STUB */
}
