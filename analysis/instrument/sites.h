/*
 * A site is an operation whose result two conforming devices may round differently. An edit takes
 * that freedom away.
 */
#pragma once

#include "analysis/instrument/code.h"

enum site_kind {
	/* A sum with a product as a term, which may become one fused operation. */
	SITE_FUSABLE,
	SITE_MAD,
	/* A call of a native_, half_ or fast_ function. */
	SITE_APPROXIMATE,
	SITE_DIVISION,
	SITE_SQRT,
	/* Any other built-in function that need not be correctly rounded. */
	SITE_FUNCTION,
	SITE_KINDS,
};

struct site {
	enum site_kind kind;
	/* "/", "a*b+c", "native_sqrt"; and the type of the result: "float4". */
	const char *name, *type;
	struct source_location location;
	const struct syntax_node *node;
};

enum edit_kind {
	/* SITE_FUSABLE and SITE_MAD: round the product, then the sum. */
	EDIT_SPLIT,
	/* SITE_MAD: call fma(). */
	EDIT_FUSE,
	/* SITE_APPROXIMATE: call the ordinary function. */
	EDIT_PRECISE,
	/* Divisions and calls in float: compute in double and round once. */
	EDIT_WIDEN,
};

struct site_edit {
	const struct site *site;
	enum edit_kind edit_kind;
};

/* The sites that the kernel reaches, in source order. They live as long as `code`. */
const struct site *code_sites(const struct code *code, size_t *count);
/*
 * The one line that has all floating-point operations of the kernel; line 0 if there is no such
 * line.
 */
struct source_location code_only_arithmetic_line(const struct code *code, struct arena *arena);
bool site_edit_applies(const struct site *site, enum edit_kind edit_kind);
/*
 * Returns the application's texts that the edits change. A site may have at most one edit. Lines
 * keep their numbers. A function that is renamed inside a macro's definition changes in every use
 * of the macro.
 */
struct program_texts code_edit_sites(const struct code *code, const struct site_edit *edits,
				     size_t count, struct arena *arena);
