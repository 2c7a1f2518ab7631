#include "analysis/explain/decide/decide.h"

void decide_sub_group_size(struct decision *decision)
{
	(void)decision; /* STUB */
}
