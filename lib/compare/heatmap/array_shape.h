/* How the elements of an argument lie in rows, and which of their numbers show what they hold. */
#pragma once

#include "lib/compare/launch_compare.h"

#define MAX_CHANNELS 3

enum shape_origin {
	/* One row. */
	SHAPE_LINE,
	SHAPE_IMAGE,
	/* There is one element for each work-item. */
	SHAPE_RANGE,
	/* From the range and the integers that the kernel was passed. */
	SHAPE_GUESS,
};

extern const char *const shape_origin_names[];

/* One number of each element. */
struct shape_channel {
	const struct type *leaf;
	uint64_t offset;
};

struct array_shape {
	enum shape_origin origin;
	/* In elements. Slices lie one below the other, and the last row may be short. */
	uint64_t width, height;
	/* Rows beyond these are taken to be spare, and may hold garbage. */
	uint64_t used_height;
	/* Red, green and blue; or the number that is the worst. */
	struct shape_channel channels[MAX_CHANNELS];
	size_t channel_count;
};

/* For a difference that was measured, and in which values differ. */
struct array_shape array_shape_of(const struct difference *difference,
				  const struct command *launch);
