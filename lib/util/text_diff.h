/* How two texts differ, line by line. */
#pragma once

#include "lib/base/arena.h"
#include "lib/base/bytes.h"

struct text_diff {
	/*
	 * The hunks of a unified diff with three lines of context, each led by its "@@" line; empty
	 * if the texts are equal. A NUL follows, but the lines may hold any bytes.
	 */
	struct bytes hunks;
	size_t added, removed;
	/* The line of `before`, from 1, at which the texts first part; 0 if they do not. */
	size_t first_line;
};

/*
 * Absent bytes count as an empty text. The diff is the shortest one, unless that has thousands of
 * changes: then all between the first and the last counts as replaced.
 */
struct text_diff text_diff(struct bytes before, struct bytes after, struct arena *arena);
