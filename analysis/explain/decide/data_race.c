#include "analysis/explain/decide/decide.h"

void decide_data_race(struct decision *decision)
{
	(void)decision; /* STUB */
}
