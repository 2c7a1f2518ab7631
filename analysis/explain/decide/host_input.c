#include "analysis/explain/decide/decide.h"

void decide_host_input(struct decision *decision)
{
	(void)decision; /* STUB */
}
