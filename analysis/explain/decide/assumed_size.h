/* What the rules for the sizes of work-groups and sub-groups share. */
#pragma once

#include "analysis/explain/decide/decide.h"

/*
 * Makes a finding of a size that the kernel assumes. It is proven if the remedy makes the sides
 * agree. Otherwise the remedy has only changed a result, to what `changed` names, and the finding
 * does not account for any difference between the sides.
 */
static inline struct finding *conclude_assumption(struct decision *decision, enum cause cause,
						  const struct fact *basis,
						  const struct remedy *remedy, const char *changed)
{
	bool is_proven = remedy->agreement != AGREEMENT_NONE;
	struct finding *finding =
		conclude(decision, cause, is_proven ? GRADE_PROVEN : GRADE_LIKELY, basis);

	finding->remedy = *remedy;
	if (!is_proven) {
		finding->difference = basis->effect;
		finding->sides[REFERENCE] = changed;
		finding->sides[OTHER] = "as launched";
		finding->subsumes = NO_CAUSE;
	}
	return finding;
}
