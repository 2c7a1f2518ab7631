/* Finds changes that a side asks for and a build does not get, so that a match proves nothing. */
#pragma once

#include "lib/program/flag_history.h"
#include "replay/runner/compile/recipe.h"

/* The reason for skipping a launch, given its recipe's `untested`. */
#define UNTESTED_MATCH "its results match, which proves nothing: %s"

/*
 * A text such as "Oclgrind ignores -cl-fast-relaxed-math", or NULL if the build gets all changes.
 * `recorded` is the device of the recording.
 */
const char *untested_change(const struct run *run, const struct device *recorded,
			    const struct side *side, const struct recipe *recipe,
			    const struct flag_history *history, struct arena *arena);
