/* Measures both sides' values against the result in double. */
#pragma once

#include "analysis/instrument/wide/precision.h"

/* The differing argument after an execution in double. */
struct wide_result {
	const uint8_t *bytes;
	/* From shadow_of(). */
	const double *shadow;
};

/* Fills in the distances, `values`, `peak`, `nearer` and `matches_reference`. */
void distances_measure(struct precision *precision, const struct difference *difference,
		       const struct wide_result *wide, const uint8_t *const sides[SIDE_COUNT]);
/* The largest difference between two results; infinite where only one of them is finite. */
double wide_results_gap(const struct difference *difference, const struct wide_result *a,
			const struct wide_result *b);
