/* Error against launch number in a chained replay. Its size does not depend on the run's length. */
#pragma once

#include "replay/sequence/replayer.h"

#define GROWTH_STRETCHES 120
#define GROWTH_RESETS 100

/* A launch and its error. There is none while `kernel` is NULL. */
struct milestone {
	const char *kernel;
	uint64_t launch;
	struct magnitude error;
};

/* Consecutive results. */
struct stretch {
	uint64_t first, last;
	/* Launches that were compared, and that were not. */
	uint64_t judged, unjudged;
	uint64_t resets;
	struct milestone worst;
};

/* Set `expected` and zero the rest. It needs the replayer that gave the results. */
struct growth {
	/* How many results there will be. */
	uint64_t expected, seen;
	struct stretch stretches[GROWTH_STRETCHES];
	size_t stretch_count;
	struct milestone first_difference, first_diverged, first_nan, first_inf, worst, last;
	/* The first few; and how many had each cause, and came after a read of drifted data. */
	struct reset resets[GROWTH_RESETS];
	size_t resets_kept;
	uint64_t reset_counts[RESET_CAUSES], resets_after_read;
};

void growth_add(struct growth *growth, const struct launch_result *result);
/* One of `parts` stretches that together are all of them. */
struct stretch growth_part(const struct growth *growth, size_t index, size_t parts);
