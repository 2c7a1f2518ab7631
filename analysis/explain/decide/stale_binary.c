/* A binary that the application loaded is stale if a fresh build gives another result. */
#include "analysis/explain/decide/decide.h"

void decide_stale_binary(struct decision *decision)
{
	const struct fresh_build_fact *fresh = ask_fresh_build(decision, 0);

	if (!IS_YES(fresh))
		return;

	struct finding *finding =
		conclude(decision, CAUSE_STALE_BINARY, GRADE_PROVEN, &fresh->fact);
	finding->difference = fresh->fact.effect;
	finding->sides[REFERENCE] = "binary";
	finding->sides[OTHER] = "fresh build";
	finding->remedy.is_verified = true;
}
