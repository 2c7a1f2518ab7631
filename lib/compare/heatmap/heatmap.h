/*
 * Shows where the errors of a difference lie: a grid of cells, and a list of the worst values. Each
 * cell keeps its worst element, so that a single wrong value is never averaged away.
 *
 * array_shape decides how an argument's elements lie in rows. heatmap_set collects the heatmaps of
 * one launch, by observing its comparison. Nothing here draws: the report's page does.
 */
#pragma once

#include "lib/compare/heatmap/array_shape.h"

#define HEATMAP_WORST_VALUES 12

/*
 * A cell's error if a NaN or an infinity came or went; and if only the sign of a zero or the
 * payload of a NaN differs.
 */
#define CELL_ERROR_NONFINITE INFINITY
#define CELL_ERROR_BITS_ONLY (-1.0f)

/* A block of elements. */
struct heatmap_cell {
	/* The largest error as a part of the peak, or a CELL_ERROR_; 0 if all values are equal. */
	float error;
	/* For each side, the channels of the worst element, or of the first if all are equal. */
	double values[2][MAX_CHANNELS];
	bool has_values;
};

struct heatmap {
	struct array_shape shape;
	/* The size of a cell, in elements. */
	uint64_t cell_width, cell_height;
	size_t columns, rows;
	struct heatmap_cell *cells;
	/* The worst comes first; among equals, the earliest. */
	struct sample worst[HEATMAP_WORST_VALUES];
	size_t worst_count;
};

/* Takes the arguments of a difference_observer. The cells are allocated in `arena`. */
int heatmap_paint(struct heatmap *heatmap, struct array_shape shape, size_t max_cells,
		  const struct comparison *comparison, const struct compared_side sides[2],
		  uint64_t size, struct difference_filter *filter, struct arena *arena,
		  struct error *err);
