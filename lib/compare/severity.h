/* The size of a launch's worst difference, in numbers that need no memory of their own. */
#pragma once

#include "lib/compare/launch_compare.h"

/* Zeroed, it is no difference. */
struct difference_stats {
	bool differs;
	/* False if only digests could be compared; the numbers below are then 0. */
	bool is_measured;
	/* As in struct typed_arg. */
	int64_t argument;
	const char *name;
	uint64_t differing, max_ulp;
	double max_abs, max_of_peak;
	/* Values that became NaN or infinite, and that ceased to be. */
	uint64_t new_nan, new_inf, lost;
};

struct difference_stats difference_stats_of(const struct difference *difference);
struct difference_stats difference_stats_of_worst(const struct judgement *judgement);
bool difference_stats_exceed(const struct difference_stats *a, const struct difference_stats *b);
