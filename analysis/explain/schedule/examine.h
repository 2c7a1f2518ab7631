/* Alternates between deciding and observing, until the decision wants nothing or the time is up. */
#pragma once

#include "analysis/explain/decide/decide.h"
#include "analysis/explain/observe/launch_analysis.h"

/*
 * The analysis must have been compared. These add the decision's facts, doubts and gaps to the
 * explanation, and leave its findings to the caller.
 */
struct decision examine_launch(struct launch_analysis *analysis);
struct decision examine_run(struct explainer *explainer);
