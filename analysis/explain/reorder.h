/* Tests whether a result depends on the order in which the work-items run. */
#pragma once

#include "analysis/explain/launch_analysis.h"

/* Whether the result changes with the order of the work-items. */
struct reordering {
	/* Why that is not known, or NULL. */
	const char *reason;
	/* NULL if it does not. */
	const struct difference *difference;
	/* Who ran it. */
	const char *device;
};

/* On the device at home, with the flags of `base`. */
struct reordering reorder_on_check_side(struct launch_analysis *analysis, struct variation base);
/* Whether the order of the work-items changes the result under Oclgrind. */
struct reordering reorder_on_oclgrind(struct launch_analysis *analysis,
				      const struct variation *variation);
/* For one that has a difference. */
void add_reordering_evidence(struct launch_analysis *analysis, struct finding *finding,
			     const struct reordering *reordering);
