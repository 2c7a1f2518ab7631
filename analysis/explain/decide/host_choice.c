#include "analysis/explain/decide/decide.h"

void decide_host_choice(struct decision *decision)
{
	(void)decision; /* STUB */
}
