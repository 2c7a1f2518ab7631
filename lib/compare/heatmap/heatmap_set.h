/*
 * Paints the heatmaps of a launch. Which differences are the worst is known only after a first
 * comparison, so the caller compares the launch again with this set as the observer.
 */
#pragma once

#include "lib/compare/heatmap/heatmap.h"

#define MAX_HEATMAPS 4

struct heatmap_set {
	struct difference_observer observer;
	const struct command *launch;
	/* The result of the first comparison. */
	const struct judgement *judgement;
	size_t max_cells;
	/*
	 * For the judgement's worst differences. A heatmap has no cells if its difference was not
	 * observed.
	 */
	struct heatmap items[MAX_HEATMAPS];
	struct arena *arena;
};

struct heatmap_set heatmap_set_for(const struct command *launch, const struct judgement *judgement,
				   size_t max_cells, struct arena *arena);
