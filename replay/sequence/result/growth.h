/* Error against launch number in a chained replay. Its size does not depend on the run's length. */
#pragma once

#include "replay/sequence/replayer.h"

#define GROWTH_SEGMENTS 120
#define GROWTH_RESETS 100

/* A launch and its error. There is none while `kernel` is NULL. */
struct launch_error {
	const char *kernel;
	uint64_t launch;
	struct difference_stats error;
};

/* Consecutive results. */
struct growth_segment {
	uint64_t first, last;
	/* Launches that were compared, and that were not. */
	uint64_t compared, not_compared;
	uint64_t resets;
	struct launch_error worst;
};

/* Set `expected` and zero the rest. It needs the replayer that gave the results. */
struct growth {
	/* How many results there will be. */
	uint64_t expected, seen;
	struct growth_segment segments[GROWTH_SEGMENTS];
	size_t segment_count;
	struct launch_error first_difference, first_diverged, first_nan, first_inf, worst, last;
	/* The first few; and how many had each cause, and came after a read of drifted data. */
	struct drift_reset resets[GROWTH_RESETS];
	size_t resets_kept;
	uint64_t reset_counts[RESET_CAUSES], resets_after_read;
};

void growth_add(struct growth *growth, const struct launch_result *result);
/* One of `parts` stretches that together are all of them. */
struct growth_segment growth_merged_segment(const struct growth *growth, size_t index,
					    size_t parts);
