/* How two texts differ, line by line. */
#pragma once

#include "lib/base/arena.h"
#include "lib/base/bytes.h"

struct text_diff {
	/*
	 * The hunks of a unified diff with three lines of context, each with its "@@" line. Empty
	 * if the texts are equal. A NUL follows, but the lines may hold any bytes.
	 */
	struct bytes hunks;
	size_t added, removed;
	/* The first line of `before` that differs, counted from 1; 0 if the texts are equal. */
	size_t first_line;
};

/*
 * Absent bytes count as an empty text. The diff is the shortest possible, unless that would have
 * thousands of changes. Then everything from the first change to the last counts as replaced.
 */
struct text_diff text_diff(struct bytes before, struct bytes after, struct arena *arena);
