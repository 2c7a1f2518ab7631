/* Adds up what is to be said about differing values, which come in order of their elements. */
#pragma once

#include "lib/compare/compare.h"

/* A sample whose path is not yet spelled out. */
struct value_pair {
	const struct type *leaf;
	size_t leaf_index;
	uint64_t offset, reference, other;
};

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
	/* One for each leaf of the type, and one for the bytes of a value that is cut short. */
	struct leaf_stats *leaves;
	/* Where the last element with a difference ends. */
	uint64_t element_end;
	/* Floats whose bits are small integers on both sides; those of which neither side is 0. */
	uint64_t integer_like, nonzero_integer_like;
	struct value_pair first, worst_ulp, first_special, first_new_special;
};

void accumulator_add(struct accumulator *accumulator, const struct value_pair *pair);
/* Fills in the rest of the result. */
void accumulator_finish(struct accumulator *accumulator, struct arena *arena);
/* Spells out the path of a spot in elements of `type`. */
struct sample sample_of_pair(const struct type *type, const struct value_pair *pair,
			     struct arena *arena);
