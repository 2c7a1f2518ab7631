#pragma once

#include "analysis/instrument/wide/precision.h"

/* The differing argument as a run in double left it. */
struct wide_result {
	const uint8_t *bytes;
	/* From shadow_of(). */
	const double *shadow;
};

/* Fills in what can be told from the values. */
void distances_measure(struct precision *precision, const struct difference *difference,
		       const struct wide_result *wide, const uint8_t *const sides[2]);
/* The largest difference between two runs; infinite if only one of them has a finite value. */
double wide_results_gap(const struct difference *difference, const struct wide_result *a,
			const struct wide_result *b);
