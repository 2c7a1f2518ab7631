/*
 * A line of a program. It has two addresses: `file` and `line` are where it stands in the text that
 * the application passed, which patches, compilers' reports and listings use. Users are told the
 * address that #line directives give it, so print only what the functions below return.
 */
#pragma once

#include "lib/clc/line_directives.h"
#include "lib/clc/source/program_text.h"

struct source_location {
	/* NULL for the program's own text; else the name of the included file or header. */
	const char *file;
	uint64_t line;
	/* That line, without its indentation. */
	const char *text;
	const char *function;
	/*
	 * If the code comes from a macro used on that line: the macro's name, and its definition's
	 * line if known.
	 */
	const char *macro;
	const struct source_location *definition;
	struct presumed_line presumed;
};

/* The location of the byte at `offset`. */
struct source_location source_location_at(const struct program_text *text, size_t offset,
					  struct arena *arena);

/* The file and line for users. The file is NULL for the program's own text. */
struct presumed_line source_location_shown(const struct source_location *location);
/* "line 12", or "line 12 of blur.cl" */
const char *source_location_text(const struct source_location *location, struct arena *arena);
