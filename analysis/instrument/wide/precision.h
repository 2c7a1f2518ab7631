/* How far each side of a difference is from what the kernel computes in double. */
#pragma once

#include "analysis/instrument/code.h"

/* Over all values of the argument that differs. */
struct distance {
	/* Those that are not the result in double, rounded to their type. */
	uint64_t off;
	/* Of those: NaN or infinite, on this side or in double. The errors leave them out. */
	uint64_t not_finite;
	/* Those in which this side is nearer than the other. */
	uint64_t nearer;
	double max_abs, rms;
	/* The element that has `max_abs`. */
	uint64_t worst;
};

struct precision {
	/* Why there is no result, or NULL. */
	const char *reason;
	const struct device *device;
	/* Literals such as 0.1f were taken in double too, since only so does a file agree. */
	bool has_wide_literals;
	/* And with the literals as floats, the result was clearly nearer to the other side. */
	bool is_due_to_literals;
	uint64_t values;
	/* The largest finite magnitude in double. */
	double peak;
	/* The reference or the file of --expect, then the other side. */
	struct distance sides[2];
	/* The side that is clearly nearer, or -1. */
	int nearer;
	/* Both are much further from it than from each other. */
	bool are_both_distant;
	/* Whether the result in double is the reference's, or all but. */
	bool is_reference;
};

/*
 * NULL if the kernel has no floats. `fallback` is for when neither side has doubles, and may be
 * NULL. It takes two builds, and one more for a second side or for the literals.
 */
const struct precision *precision_measure(const struct result_pair *pair,
					  const struct code *fallback, struct arena *arena);
