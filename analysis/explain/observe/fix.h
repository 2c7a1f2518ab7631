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
struct tested_fix fix_try_on_both(const struct launch_analysis *analysis,
				  const struct variation *variation);
/* A side whose setup has no target is not executed, and keeps its outputs. */
struct tested_fix fix_try(const struct launch_analysis *analysis, const struct fix *fix);
/* Describes a fix that made the sides agree, and measures its cost. */
struct remedy remedy_from_fix(const struct launch_analysis *analysis,
			      const struct tested_fix *tested);
/* Describes a variation that removed some other symptom in `setup`, and measures its cost. */
struct remedy remedy_from_variation(const struct launch_analysis *analysis,
				    const struct setup *setup, const struct variation *variation);
