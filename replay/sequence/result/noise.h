/* How much the launches of a replay with --repeat varied, in a fixed amount of memory. */
#pragma once

#include "replay/sequence/replayer.h"

struct noisy_launch {
	/* NULL if there is no such launch. */
	const char *kernel;
	uint64_t launch;
	struct spread spread;
};

/* Start with it zeroed. Its names belong to the replayer that gave the results. */
struct noise {
	/* The launches that were repeated, and those of them whose results varied. */
	uint64_t repeated, varying;
	/* The launches, by where the recorded result lies in relation to their spread. */
	uint64_t positions[SPREAD_POSITIONS];
	struct noisy_launch first_varying, widest, first_beyond;
};

void noise_add(struct noise *noise, const struct launch_result *result);
