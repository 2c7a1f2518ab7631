/* How far each side of a difference is from what the kernel computes in double. */
#pragma once

#include "analysis/instrument/instrument.h"

/* One side's errors, over all values of the argument that differs. */
struct distance {
	/* Values that differ from the result in double, rounded to their type. */
	uint64_t off;
	/* Values that are off by a NaN or an infinity. `max_abs` and `rms` leave these out. */
	uint64_t not_finite;
	/* Values in which this side is nearer than the other side. */
	uint64_t nearer;
	double max_abs, rms;
	/* The element that has `max_abs`. */
	uint64_t worst;
};

struct precision {
	/* Why there is no result, or NULL. */
	const char *reason;
	const struct device *device;
	/* Literals such as 0.1f were widened too, since only then does --expect's file agree. */
	bool has_wide_literals;
	/* With the literals left as floats, the result was clearly nearer to the other side. */
	bool is_due_to_literals;
	uint64_t values;
	/* The largest finite magnitude in double. */
	double peak;
	/* The reference or the file of --expect, then the other side. */
	struct distance sides[SIDE_COUNT];
	/* The side that is clearly nearer, or -1. */
	int nearer;
	/* Both sides are much further from the result in double than from each other. */
	bool are_both_distant;
	/* Whether the result in double equals the reference, or very nearly. */
	bool matches_reference;
};

/*
 * Returns NULL if the kernel has no floats. `fallback`, which may be NULL, is the kernel on a third
 * device, used if neither side can run it in double. Costs two builds, and one more each for the
 * second side and for the literals.
 */
const struct precision *precision_measure(const struct result_pair *pair,
					  const struct code *fallback, struct arena *arena);
