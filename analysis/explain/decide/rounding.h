/*
 * What the rules for denormals, contraction and math-accuracy share. One search for a fix serves
 * all three, and each part of the fix proves its cause. Without a fix there is at most one finding:
 * the trace names its cause, and the reach of rounding says whether to believe that.
 */
#pragma once

#include "analysis/explain/decide/traced.h"

/* Whether the sides steadily give different results, from a source that can be changed. */
bool rounding_is_testable(struct decision *decision);
/* Makes a finding of the part of the fix that takes a freedom away. NULL if it has none. */
struct finding *conclude_from_fix(struct decision *decision, enum cause cause,
				  enum freedom freedom);
/* The freedom at which the trace shows the sides to part; FREEDOMS if it does not. */
enum freedom traced_freedom(struct decision *decision);
/* Whether neither a fix nor a cause was found, and yet rounding may account for the difference. */
bool rounding_remains_plausible(struct decision *decision);
struct finding *conclude_without_fix(struct decision *decision, enum cause cause);

/* Shows in a finding of any cause how far each side is from the result in double. */
void add_in_double(struct decision *decision, struct finding *finding);

/* Whether a file of --expect differs only because the kernel asks for a directed rounding. */
bool differs_by_directed_rounding(struct decision *decision);
