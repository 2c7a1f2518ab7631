/* Tests whether a change makes the sides agree, and turns a change that does into a remedy. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"

struct tested_fix {
	enum agreement agreement;
	/* Why a side could not be executed, or NULL. */
	const char *reason;
	/* The difference that remains, as difference_error() measures it. */
	double remaining;
	/* Whether the fix changed each side's result. */
	bool has_effect[SIDE_COUNT];
	struct fix fix;
};

/*
 * Applies the variation to both sides, or only to the other side if the reference cannot be
 * executed. For remedy_from_fix(), what the variation points to must live as long as the
 * explanation.
 */
struct tested_fix fix_try_on_both(struct launch_analysis *analysis,
				  const struct variation *variation);
/* A side whose setup has no target is not executed, and keeps its outputs. */
struct tested_fix fix_try(struct launch_analysis *analysis, const struct fix *fix);
/*
 * Makes a successful fix the finding's remedy, and keeps it for the kernel's other launches.
 * `action` is a sentence without its full stop.
 */
void remedy_from_fix(struct launch_analysis *analysis, struct finding *finding,
		     const struct tested_fix *tested, const char *action);
/* "build with A in place of B". One of the two may be NULL. */
const char *flag_change_text(struct launch_analysis *analysis, const char *with,
			     const char *without);
/* Times the kernel unchanged in the setup `before`, and with the variation in `after`. */
void remedy_measure_cost(struct launch_analysis *analysis, struct remedy *remedy,
			 const struct setup *before, const struct setup *after,
			 const struct variation *variation);
