/*
 * #line directives and GNU line markers. Programs that paste their kernels together from several
 * files use them to say where each part came from.
 */
#pragma once

#include "lib/base/arena.h"
#include "lib/store/records.h"

/* The file and line that the directives give to a line, as a compiler would report them. */
struct presumed_line {
	/* NULL if no directive has named a file. */
	const char *file;
	/* 0 if no directive comes before the line. */
	uint64_t line;
};

/*
 * `line` counts from 1 in `text`. Conditions are not evaluated: a directive counts for the rest of
 * its own branch and for what follows the #endif, unless it stands under "#if 0".
 */
struct presumed_line line_directives_apply(struct bytes text, uint64_t line, struct arena *arena);
/* A copy with spaces for the directives, in which a compiler counts the lines as they stand. */
struct bytes line_directives_blank(struct bytes text, struct arena *arena);
