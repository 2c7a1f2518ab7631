/* How to draw an argument: how its elements lie in rows, and which of their values to show. */
#pragma once

#include "lib/compare/launch_compare.h"

#define MAX_CHANNELS 3

enum shape_origin {
	/* One row. */
	SHAPE_LINE,
	SHAPE_IMAGE,
	/* There is one element for each work-item. */
	SHAPE_RANGE,
	/* Guessed from the launch's range and integer arguments. */
	SHAPE_GUESS,
};

extern const char *const shape_origin_names[];

/* One value of each element. */
struct shape_channel {
	const struct type *leaf;
	uint64_t offset;
};

struct array_shape {
	enum shape_origin origin;
	/* In elements. Slices lie one below the other, and the last row may be short. */
	uint64_t width, height;
	/* Rows beyond these are taken to be spare, and may be uninitialised. */
	uint64_t used_height;
	/* Red, green and blue; or only the value that has the worst error. */
	struct shape_channel channels[MAX_CHANNELS];
	size_t channel_count;
};

/* The difference must be measured, and some of its values must differ. */
struct array_shape array_shape_of(const struct difference *difference,
				  const struct command *launch);
