/* Counts the NaNs and infinities among the floating-point values of typed memory. */
#pragma once

#include "lib/clc/types/type.h"

struct census {
	uint64_t nans, infinities;
	/* How many of them are the last lane of an element of four, which is often unused. */
	uint64_t in_fourth_lanes;
	/* The offset of the first of them. */
	uint64_t first;
	/* The largest finite magnitude. */
	double peak;
};

/* A part of some memory that is filled with elements of `type` from its start. */
struct census_window {
	const struct type *type;
	uint64_t begin, end;
	/* The part's bytes. */
	const uint8_t *data;
	/* Earlier bytes of the same part, or NULL. Values that have not changed are left out. */
	const uint8_t *before;
	/* The floats may be integers in disguise, so a NaN counts only if it has no payload. */
	bool takes_integers;
	bool skips_fourth_lanes;
};

struct census census_take(const struct census_window *window);
/* Adds the census of a later part. */
void census_add(struct census *total, struct census part);
bool type_has_floats(const struct type *type);

static inline uint64_t census_count(struct census census)
{
	return census.nans + census.infinities;
}
