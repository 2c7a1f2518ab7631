/* Range checks that cannot overflow. */
#pragma once

#include "lib/store/records.h"

static inline bool range_within(uint64_t offset, uint64_t size, uint64_t limit)
{
	return offset <= limit && size <= limit - offset;
}

static inline bool product_within(uint64_t a, uint64_t b, uint64_t limit)
{
	uint64_t product;

	return !__builtin_mul_overflow(a, b, &product) && product <= limit;
}

/* Whether the region is not empty, and both its size and its end are at most `limit`. */
static inline bool region_within(const struct region *region, uint64_t limit)
{
	return region->width && region->height && region->depth &&
	       range_within(region->offset, region->width, limit) &&
	       product_within(region->height - 1, region->row_pitch, limit) &&
	       product_within(region->depth - 1, region->slice_pitch, limit) &&
	       product_within(region->width, region->height, limit) &&
	       product_within(region->width * region->height, region->depth, limit) &&
	       region_end(region) <= limit;
}
