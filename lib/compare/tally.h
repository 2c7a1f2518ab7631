/* Adds up what is to be said about differing values, which come in order of their elements. */
#pragma once

#include "lib/compare/compare.h"

/* A sample whose path is not yet spelled out. */
struct spot {
	const struct type *leaf;
	size_t leaf_index;
	uint64_t offset, reference, other;
};

struct leaf_tally {
	const struct type *leaf;
	/* The largest finite value_magnitude() of the reference. */
	uint64_t peak;
	uint64_t differing;
	double max_abs;
	struct spot worst;
};

struct tally {
	struct comparison *result;
	const struct tolerance *tolerance;
	/* One for each leaf of the type, and one for the bytes of a value that is cut short. */
	struct leaf_tally *leaves;
	/* Where the last element with a difference ends. */
	uint64_t element_end;
	/* Floats whose bits are small integers on both sides; those of which neither side is 0. */
	uint64_t integer_like, nonzero_integer_like;
	struct spot first, worst_ulp, first_special, first_new_special;
};

void tally_add(struct tally *tally, const struct spot *spot);
/* Fills in the rest of the result. */
void tally_end(struct tally *tally, struct arena *arena);
/* Spells out the path of a spot in elements of `type`. */
struct sample sample_at(const struct type *type, const struct spot *spot, struct arena *arena);
