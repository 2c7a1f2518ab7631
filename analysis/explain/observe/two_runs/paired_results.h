/*
 * Compares results of the two launches of a divergence. Their memory may be laid out differently,
 * so they are compared argument by argument, on the values that either launch changed.
 */
#pragma once

#include "analysis/explain/observe/two_runs/divergence.h"

/* What one execution, or the recording, of one run's launch found in memory and left there. */
struct run_result {
	unsigned run;
	const struct argument *arguments;
	const struct bytes *inputs;
	/* NULL if there is no result; `reason` then says why. */
	const struct byte_source *outputs;
	const char *reason;
	bool has_crashed;
};

/* The results lie in `arena`. `variation` may be NULL. */
struct run_result result_of_recording(const struct divergence *divergence, unsigned run,
				      struct arena *arena);
struct run_result result_of_execution(const struct divergence *divergence, unsigned run,
				      const struct target *target,
				      const struct variation *variation, struct arena *arena);

/* The worst difference, even one within the tolerance; NULL if there is none. */
const struct difference *results_difference(const struct divergence *divergence,
					    const struct run_result *first,
					    const struct run_result *second, struct arena *arena);

/* Sums up the elements that a launch changed in one argument. */
struct result_total {
	double sum, magnitude, lowest, highest;
	uint64_t elements;
	/* A digest of the values other than zero, which does not depend on their order. */
	uint64_t digest;
};

struct result_total result_total(const struct divergence *divergence,
				 const struct run_result *result,
				 const struct typed_arg *typed_arg);
