/*
 * libclang has no way to print preprocessed text. So the source is rewritten: each use of a macro
 * is turned into a string by the # operator, and the string becomes the annotation of a
 * declaration, from which libclang can read it. Directives stay where they are. Any other text is
 * replaced by the number of its piece, so the annotations that survive also show which branches are
 * live.
 */
#pragma once

#include "lib/clc/source/preprocessed.h"

/* This prefix and the number of a marker are put before the token that is marked. */
#define MARKER_PREFIX "__cld_landmark_"
/* Makes each annotation the number of a piece, a space, and the expansion if there is one. */
#define STRINGIFY_MACROS \
	"#define __cld_quote(...) #__VA_ARGS__\n" \
	"#define __cld_piece(n, ...) " \
	"struct __attribute__((annotate(#n \" \" __cld_quote(__VA_ARGS__)))) { int a; };\n"

/*
 * Set `macros` and `arena`, and zero the rest. The pieces and markers cover all branches, dead or
 * live.
 */
struct stringifier {
	const struct macro_table *macros;
	struct arena *arena;

	struct piece *pieces;
	size_t piece_count;
	struct token_marker *markers;
	size_t marker_count;
};

struct bytes stringify_text(struct stringifier *stringifier, const struct program_text *text);
