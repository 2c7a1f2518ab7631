/* The files of a recording: making way for them, and finding out which were written. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"
#include "base/error.h"

struct paths {
	const char **items;
	size_t count;
};

/*
 * Checks that captures can be written under an output pattern, and that none of an earlier
 * recording would be mixed in with them. With `force` those are removed.
 */
int files_make_way(const char *pattern, bool force, struct arena *arena, struct error *err);
/* The pattern for the shim, which holds wherever the command changes its directory to. */
const char *files_absolute_pattern(const char *pattern, struct arena *arena);
/* The captures that joined the roster, relative to the working directory if they lie in it. */
struct paths files_written(const char *roster, struct arena *arena);
