#include "analysis/explain/decide/decide.h"

void decide_work_group_size(struct decision *decision)
{
	(void)decision; /* STUB */
}
