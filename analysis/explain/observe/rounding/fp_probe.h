/* How a compiler treats floats, as a small kernel shows. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"

struct fp_behaviour {
	bool is_known, fuses, flushes, divides_exactly;
};

/* Builds with the launch's flags, and those of `variation` unless that is NULL. */
struct fp_behaviour probe_fp_behaviour(const struct launch_analysis *analysis,
				       const struct setup *setup,
				       const struct variation *variation);
