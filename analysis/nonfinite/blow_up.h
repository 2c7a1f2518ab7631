/* Where the peaks of one argument, launch after launch, start to grow without bound. */
#pragma once

#include "analysis/nonfinite/scan.h"

struct peak_series {
	struct launch_argument argument;
	struct launch_peak {
		uint64_t launch;
		double peak;
	} * peaks;
	size_t count;
	/* The series ended with a launch that made an infinity or a NaN. */
	bool has_overflowed;
};

void peak_series_add(struct peak_series *series, uint64_t launch, double peak, bool is_finite,
		     struct arena *arena);
/* Returns false if the series does not blow up. */
bool peak_series_blows_up(const struct peak_series *series, struct blow_up *blow_up);
