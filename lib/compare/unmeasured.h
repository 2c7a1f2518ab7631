/* Comparison by digests alone, for bytes that a light capture does not hold. */
#pragma once

#include "lib/compare/compare.h"

/* Where two sides differ, to the nearest chunk. Offsets count from the first compared byte. */
struct unmeasured {
	struct byte_range {
		uint64_t offset, size;
	} * ranges;
	size_t range_count;
	/* In all ranges. */
	uint64_t bytes;
	/* False if the two sides are laid out so differently that equal bytes would look so too. */
	bool is_certain;
};

/* Returns 0 if both sides can be read, and so can be measured. Else fills `result`: 1, or -1. */
int compare_unmeasured(struct compared_side reference, struct compared_side other, uint64_t size,
		       struct difference_filter *filter, struct unmeasured *result,
		       struct arena *arena, struct error *err);
