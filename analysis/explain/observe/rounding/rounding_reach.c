/* Rounds every operation in other directions, to see how far that moves the result. */
#include "analysis/explain/observe/instrumented_pair.h"
#include "analysis/explain/observe/observe.h"

void observe_rounding_reach(const struct launch_analysis *analysis,
			    struct rounding_reach_fact *fact)
{
	struct rounding rounding =
		instrumented_pair_rounding(analysis_instrumented_pair(analysis), NULL);

	fact->obstacle = rounding.reason;
	if (rounding.answer == ROUNDING_UNKNOWN)
		return;
	fact->fact.answer = yes_or_no(rounding.answer == ROUNDING_CAN);
	fact->is_exact = rounding.answer == ROUNDING_NONE;
	fact->evidence = rounding.evidence;
}
