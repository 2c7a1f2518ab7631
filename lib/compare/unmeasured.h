/* Comparison by digests alone, for bytes that a light capture does not hold. */
#pragma once

#include "lib/compare/compare.h"

#define BYTE_RANGE_FIELDS \
	FIELD(uint64_t, offset, "offset") \
	FIELD(uint64_t, size, "size")

struct byte_range {
	BYTE_RANGE_FIELDS
};

#define UNMEASURED_FIELDS \
	LIST_FIELD(struct byte_range, ranges, range_count, "unmeasured") \
	/* The sum of the ranges' sizes. */ \
	FIELD(uint64_t, bytes, NO_KEY) \
	/* False if the sides are laid out so differently that equal bytes would differ too. */ \
	FIELD(bool, is_certain, NO_KEY)

/* Where two sides differ, to the nearest chunk. Offsets count from the first compared byte. */
struct unmeasured {
	UNMEASURED_FIELDS
};

/*
 * Returns 0 if both sides can be read, so that their values can be compared instead. Otherwise
 * fills in `result` and returns 1; or returns -1 on an error.
 */
int compare_unmeasured(struct compared_side reference, struct compared_side other, uint64_t size,
		       struct difference_filter *filter, struct unmeasured *result,
		       struct arena *arena, struct error *err);
