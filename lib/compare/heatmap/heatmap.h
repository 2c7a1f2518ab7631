/* Where the errors of a difference lie: a grid of cells, and the worst values. */
#pragma once

#include "lib/compare/heatmap/array_shape.h"

#define HEATMAP_WORST_VALUES 12

/* What a cell has for an error, if the values differ but no number can say by how much. */
#define CELL_ERROR_NONFINITE INFINITY
#define CELL_ERROR_BITS_ONLY (-1.0f)

/* A block of elements. */
struct heatmap_cell {
	/*
	 * The largest as a part of the peak; 0 if all are equal. Special is a change of NaN or
	 * infinity, and bits are the sign of a zero or the inside of a NaN.
	 */
	float error;
	/* On each side, the channels of the element with that error; else those of the first. */
	double values[2][MAX_CHANNELS];
	bool has_values;
};

struct heatmap {
	struct array_shape shape;
	/* The elements that a cell stands for. */
	uint64_t cell_width, cell_height;
	size_t columns, rows;
	struct heatmap_cell *cells;
	/* The worst first, and of equals the earliest. */
	struct sample worst[HEATMAP_WORST_VALUES];
	size_t worst_count;
};

/* Takes what a witness sees. The picture gets at most `max_cells` cells, and lies in `arena`. */
int heatmap_paint(struct heatmap *heatmap, struct array_shape shape, size_t max_cells,
		  const struct comparison *comparison, const struct compared_side sides[2],
		  uint64_t size, struct difference_filter *filter, struct arena *arena,
		  struct error *err);
