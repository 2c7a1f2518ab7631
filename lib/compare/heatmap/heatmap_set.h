/* A witness that paints the differences of a launch as that is judged a second time. */
#pragma once

#include "lib/compare/heatmap/heatmap.h"

#define MAX_HEATMAPS 4

struct heatmap_set {
	struct difference_observer observer;
	const struct command *launch;
	/* From the first time. */
	const struct judgement *judgement;
	size_t max_cells;
	/* One for each of the judgement's first differences; without cells if it was not seen. */
	struct heatmap items[MAX_HEATMAPS];
	struct arena *arena;
};

struct heatmap_set heatmap_set_for(const struct command *launch, const struct judgement *judgement,
				   size_t max_cells, struct arena *arena);
