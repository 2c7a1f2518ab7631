/* The places in a kernel's source where two devices may round differently, and edits to them. */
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
	struct place place;
	/* Its operation in the code. */
	const struct node *node;
};

enum treatment {
	/* SITE_FUSABLE and SITE_MAD: round the product, then the sum. */
	TREAT_SPLIT,
	/* SITE_MAD: call fma(). */
	TREAT_FUSE,
	/* SITE_APPROXIMATE: call the ordinary function. */
	TREAT_PRECISE,
	/* Divisions and calls in float: compute in double and round once. */
	TREAT_WIDEN,
};

struct site_edit {
	const struct site *site;
	enum treatment treatment;
};

/* Those that the kernel reaches in live branches, in source order. They last as long as `code`. */
const struct site *code_sites(const struct code *code, size_t *count);
/* The line that has all of its floating-point operations. Its number is 0 if no one line does. */
struct place code_sole_arithmetic(const struct code *code, struct arena *arena);
bool treatment_applies(const struct site *site, enum treatment treatment);
/*
 * Those of the application's texts that the edits change, at most one to a site. Lines keep their
 * numbers. A function that is renamed inside a macro's definition changes for all uses of that.
 */
struct texts code_rewrite(const struct code *code, const struct site_edit *edits, size_t count,
			  struct arena *arena);
