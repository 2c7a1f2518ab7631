/* The error against the launch number in a chained replay, in a fixed amount of memory. */
#pragma once

#include "replay/sequence/replayer.h"

#define GROWTH_SEGMENTS 120
#define GROWTH_RESETS 100

/* A launch and its worst difference. `kernel` is NULL if there is no such launch. */
struct launch_error {
	const char *kernel;
	uint64_t launch;
	struct difference_stats error;
};

/* Consecutive launches, which make one point of the curve. */
struct growth_segment {
	/* Launch numbers. */
	uint64_t first, last;
	uint64_t compared, not_compared;
	uint64_t resets;
	struct launch_error worst;
};

/* Set `expected` and zero the rest. Its names belong to the replayer that gave the results. */
struct growth {
	/* The number of results that there will be, and that there have been. */
	uint64_t expected, seen;
	struct growth_segment segments[GROWTH_SEGMENTS];
	size_t segment_count;
	struct launch_error first_difference, first_diverged, first_nan, first_inf, worst, last;
	/* The first resets. */
	struct drift_reset resets[GROWTH_RESETS];
	size_t resets_kept;
	/* Of all resets: how many had each cause, and how many followed a read of drifted bytes. */
	uint64_t reset_counts[RESET_CAUSES], resets_after_read;
};

void growth_add(struct growth *growth, const struct launch_result *result);
/* Divides the segments into `parts` groups, and returns group `index` as one segment. */
struct growth_segment growth_merged_segment(const struct growth *growth, size_t index,
					    size_t parts);
