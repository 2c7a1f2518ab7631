/*
 * A program as one text, with its includes read, its macros expanded, its dead branches gone and
 * its comments blank, and the way back from there to what the application passed.
 */
#pragma once

#include "lib/clc/compile_unit.h"
#include "lib/clc/source/macros.h"

/* A stretch of one of the program's texts. */
struct span {
	const struct program_text *text;
	size_t begin, end;
};

struct piece {
	struct span source;
	/* It is the use of a macro; otherwise the flat text has it byte for byte. */
	bool is_expanded;
	/* In the flat text. */
	size_t begin, end;
};

/* An operator or a function's name that came out of a macro, and where it was spelled. */
struct token_marker {
	struct span source;
	/* The macro in whose definition it stands; of length 0 if it was an argument. */
	struct token macro;
	size_t offset;
};

struct preprocessed {
	struct bytes text;
	/* Both in the order of the flat text. */
	struct piece *pieces;
	size_t piece_count;
	struct token_marker *markers;
	size_t marker_count;
};

struct preprocess_request {
	const struct compile_unit *unit;
	/* The unit's source, and then its other texts. They must outlive the result. */
	struct program_texts texts;
	const struct macro_table *macros;
	/* From macros_from_probe(). */
	const char *predefined;
};

/* Returns what stood in the way, or NULL. */
const char *preprocessed_make(struct preprocessed *preprocessed,
			      const struct preprocess_request *request, struct arena *arena);

const struct piece *preprocessed_piece_at(const struct preprocessed *preprocessed, size_t offset);
/* The first in the same piece that is not before `offset`, or NULL. */
const struct token_marker *preprocessed_marker_from(const struct preprocessed *preprocessed,
						    size_t offset);
