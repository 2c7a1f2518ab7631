#include "analysis/explain/decide/decide.h"

void decide_unexplained(struct decision *decision)
{
	/* STUB */
	cite_ruled_out(decision, conclude(decision, CAUSE_UNEXPLAINED, GRADE_POSSIBLE,
					  &decision->sides->fact));
}
