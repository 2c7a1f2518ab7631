/*
 * libclang has no way to print preprocessed text. So each use of a macro is turned into a string
 * by the # operator, and the string is hung on a declaration, from which libclang can read it.
 * Directives stay where they are; other text is replaced by its number.
 */
#pragma once

#include "lib/clc/source/preprocessed.h"

/* Followed by a number, it stands before the token of that landmark. */
#define MARKER_PREFIX "__cld_landmark_"
/* Makes each annotation the number of a piece, a space, and the expansion if there is one. */
#define STRINGIFY_MACROS \
	"#define __cld_quote(...) #__VA_ARGS__\n" \
	"#define __cld_piece(n, ...) " \
	"struct __attribute__((annotate(#n \" \" __cld_quote(__VA_ARGS__)))) { int a; };\n"

/* Set the first two and zero the rest. The pieces and landmarks are of all branches. */
struct stringifier {
	const struct macro_table *macros;
	struct arena *arena;

	struct piece *pieces;
	size_t piece_count;
	struct token_marker *markers;
	size_t marker_count;
};

struct bytes stringify_text(struct stringifier *stringifier, const struct program_text *text);
