/*
 * Turns the values that differ into the statistics of a comparison. They must come in the order of
 * their elements.
 */
#pragma once

#include "lib/compare/compare.h"

/* One value on both sides. It becomes a struct sample once its path is needed. */
struct value_pair {
	const struct type *leaf;
	size_t leaf_index;
	uint64_t offset, reference, other;
};

/* The statistics of one leaf of the type, such as one member of a struct. */
struct leaf_stats {
	const struct type *leaf;
	/* The largest finite value_magnitude() of the reference. */
	uint64_t peak;
	uint64_t differing;
	double max_abs;
	struct value_pair worst;
};

struct accumulator {
	struct comparison *result;
	const struct tolerance *tolerance;
	/* One for each leaf of the type, and one more for the bytes of an incomplete last value. */
	struct leaf_stats *leaves;
	/* Where the last element with a difference ends. */
	uint64_t element_end;
	/*
	 * Floats whose bits are small integers on both sides; and how many of those are nonzero on
	 * both.
	 */
	uint64_t integer_like, nonzero_integer_like;
	struct value_pair first, worst_ulp, first_nonfinite, first_new_nonfinite;
};

void accumulator_add(struct accumulator *accumulator, const struct value_pair *pair);
/* Completes the result after the last value. */
void accumulator_finish(struct accumulator *accumulator, struct arena *arena);
/* Returns a sample without a leaf if the pair has none. `type` is that of the elements. */
struct sample sample_of_pair(const struct type *type, const struct value_pair *pair,
			     struct arena *arena);
