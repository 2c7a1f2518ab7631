/* The places in a kernel's source where two devices may round differently, and edits to them. */
#pragma once

#include "store/records.h"

struct code;

/* A position in the text that the application passed. */
struct place {
	/* NULL for the program's own text; else the name of the included file or header. */
	const char *file;
	uint64_t line;
	/* That line, without its indentation. */
	const char *text;
	const char *function;
	/* If a macro that is used there wrote the code: its name, and its own line if known. */
	const char *macro;
	const struct place *definition;
};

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
	size_t node;
};

enum treatment {
	/* SITE_FUSABLE and SITE_MAD: round the product, then the sum. */
	TREAT_SPLIT,
	/* The same two: call fma(). */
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

/* One text of a build, changed. */
struct changed_text {
	/* NULL for the program's own text; else the `name` of one of the build's inputs. */
	const char *file;
	struct bytes before, after;
};

struct changed_texts {
	struct changed_text *items;
	size_t count;
};

/* Those that the kernel reaches in live branches, in source order. They last as long as `code`. */
const struct site *code_sites(const struct code *code, size_t *count);
bool treatment_applies(const struct site *site, enum treatment treatment);
/* The application's texts with the edits made, at most one to a site. Line numbers stay. */
struct changed_texts code_rewrite(const struct code *code, const struct site_edit *edits,
				  size_t count, struct arena *arena);
