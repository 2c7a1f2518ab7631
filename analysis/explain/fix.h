/* Changes that are tried on both sides, and the search for the least that makes them agree. */
#pragma once

#include "analysis/explain/launch_analysis.h"

struct tested_fix {
	enum agreement agreement;
	/* Why a side could not be run, or NULL. */
	const char *reason;
	/* What is left, as difference_error() measures it. */
	double remaining;
	/* Whether it changed each side's result. */
	bool has_effect[SIDE_COUNT];
	struct fix fix;
};

/*
 * Varies both sides, or the other alone if the reference cannot be run. What the variation points
 * to must last as long as the explanation if the trial is to be adopted.
 */
struct tested_fix fix_try_on_both(struct launch_analysis *analysis,
				  const struct variation *variation);
/* A setup without a target keeps that side's outputs as they are. */
struct tested_fix fix_try(struct launch_analysis *analysis, const struct fix *fix);
/* Makes a trial that succeeded the finding's remedy. `action` is a sentence without its stop. */
void remedy_from_fix(struct launch_analysis *analysis, struct finding *finding,
		     const struct tested_fix *tested, const char *action);
/* "build with A in place of B". Either may be NULL, but not both. */
const char *flag_change_text(struct launch_analysis *analysis, const char *with,
			     const char *without);
/* Times the kernel in one setup, and varied in another. */
void remedy_measure_cost(struct launch_analysis *analysis, struct remedy *remedy,
			 const struct setup *before, const struct setup *after,
			 const struct variation *variation);
