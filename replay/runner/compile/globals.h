/*
 * Program-scope variables carry state from launch to launch that no capture holds. That state is
 * right only in a program object which belongs to one recorded build alone, and which has run all
 * earlier launches of that build.
 */
#pragma once

#include "lib/clc/types/types.h"
#include "lib/util/map.h"
#include "replay/runner/compile/recipe.h"

/* Set the first two members and zero the rest. */
struct globals {
	struct types *types;
	const struct survey *survey;

	bool any_found;
	/* Of struct program_use by a recipe's key, and of struct build_history by build. */
	struct map programs, histories;
};

/* What has become of one build's launches. */
struct build_history {
	uint64_t build;
	struct program_use *program;
	/* Whether any launch has run, and whether any was left out or lost with its worker. */
	bool has_run, has_gap;
};

/*
 * The history of the recipe's build. The first call for a build also changes the recipe's key, if
 * the program has such variables and another build has that key. NULL on failure.
 */
struct build_history *globals_history(struct globals *globals, struct recipe *recipe,
				      struct error *err);
/* build_has_globals(), asked only once for all builds that share a program. */
int globals_exist(struct globals *globals, const struct build_history *history, struct error *err);
/* Whether the variables may have wrong values at launch number `launch`: 1, 0, or -1. */
int globals_are_stale(struct globals *globals, const struct build_history *history, uint64_t launch,
		      struct error *err);
void globals_free(struct globals *globals);
