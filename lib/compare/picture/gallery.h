/* A witness that paints the differences of a launch as that is judged a second time. */
#pragma once

#include "lib/compare/picture/picture.h"

#define GALLERY_PICTURES 4

struct gallery {
	struct witness witness;
	const struct command *launch;
	/* From the first time. */
	const struct judgement *judgement;
	size_t most_cells;
	/* One for each of the judgement's first differences; without cells if it was not seen. */
	struct picture pictures[GALLERY_PICTURES];
	struct arena *arena;
};

struct gallery gallery_for(const struct command *launch, const struct judgement *judgement,
			   size_t most_cells, struct arena *arena);
