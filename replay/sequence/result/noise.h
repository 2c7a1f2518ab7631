/* What is kept of the spreads of a run of results. */
#pragma once

#include "replay/sequence/replayer.h"

struct noisy_launch {
	/* NULL if there is none. */
	const char *kernel;
	uint64_t launch;
	struct spread spread;
};

/* Zeroed, it is empty. It needs the replayer that gave the results. */
struct noise {
	/* Launches that were repeated, and those of them whose results varied. */
	uint64_t repeated, varying;
	uint64_t positions[SPREAD_POSITIONS];
	struct noisy_launch first_varying, widest, first_beyond;
};

void noise_add(struct noise *noise, const struct launch_result *result);
