/* Tests whether a result depends on the order in which the work-items run. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"

struct reordering {
	/* Why the test could not be made, or NULL. */
	const char *reason;
	/* How the result changes with the order; NULL if it does not. */
	const struct difference *difference;
	/* The name of the device that was used. */
	const char *device;
};

/* Uses the check side, with the flags of `base`. */
struct reordering reorder_on_check_side(const struct launch_analysis *analysis,
					struct variation base);
/* Uses the work-groups of analysis_oclgrind_run(). `variation` may be NULL. */
struct reordering reorder_on_oclgrind(const struct launch_analysis *analysis,
				      const struct variation *variation);
