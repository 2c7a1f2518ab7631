/*
 * A program as one text, with its includes read, its macros expanded, its dead branches removed and
 * its comments blanked; and the way back from that text to what the application passed.
 */
#pragma once

#include "lib/clc/compile_unit.h"
#include "lib/clc/source/macros.h"

/* A range of bytes in one of the program's texts. */
struct span {
	const struct program_text *text;
	size_t begin, end;
};

/* A part of the preprocessed text, and the span that it came from. */
struct piece {
	struct span source;
	/* The piece is the use of a macro. Any other piece is copied byte for byte. */
	bool is_expanded;
	/* Offsets in the preprocessed text. */
	size_t begin, end;
};

/* Says where an operator or a function's name that came out of a macro was written. */
struct token_marker {
	struct span source;
	/*
	 * The macro in whose definition the token stands; of length 0 if the token was in an
	 * argument.
	 */
	struct token macro;
	/* In the preprocessed text. */
	size_t offset;
};

struct preprocessed {
	struct bytes text;
	/* Both arrays are in the order of the preprocessed text. */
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

/* Returns the reason why the text cannot be made, or NULL. */
const char *preprocessed_make(struct preprocessed *preprocessed,
			      const struct preprocess_request *request, struct arena *arena);

const struct piece *preprocessed_piece_at(const struct preprocessed *preprocessed, size_t offset);
/* The first marker at or after `offset` in the same piece, or NULL. */
const struct token_marker *preprocessed_marker_from(const struct preprocessed *preprocessed,
						    size_t offset);
