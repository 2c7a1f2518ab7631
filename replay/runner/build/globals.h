/*
 * Program-scope variables carry state from launch to launch that no capture holds. It is right only
 * in a program object of the build's own, which has run all of the build's earlier launches.
 */
#pragma once

#include "lib/clc/types/types.h"
#include "lib/util/map.h"
#include "replay/runner/build/recipe.h"

/* Set the first two and zero the rest. */
struct globals {
	struct types *types;
	const struct survey *survey;

	bool any_found;
	/* By a recipe's key, and by build. */
	struct map programs, histories;
};

/* What has become of one build's launches. */
struct build_history {
	uint64_t build;
	struct program_use *program;
	/* Whether any has run, and whether any has been left out or lost with its worker. */
	bool has_run, has_gap;
};

/* First gives the recipe a key of its own if it must not share its program. NULL on failure. */
struct build_history *globals_history(struct globals *globals, struct recipe *recipe,
				      struct error *err);
/* build_has_globals(), asked only once for all builds that share a program. */
int globals_exist(struct globals *globals, const struct build_history *history, struct error *err);
/* Whether they may be wrong at a launch: 1, 0, or -1. */
int globals_are_stale(struct globals *globals, const struct build_history *history, uint64_t launch,
		      struct error *err);
void globals_free(struct globals *globals);
