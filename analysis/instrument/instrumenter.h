/*
 * Adds device code to a preprocessed kernel. The kernel gets an extra buffer as its last parameter,
 * and every function that it reaches gets `cld_s`, which points to the work-item's `cld_state`. The
 * caller adds its own splices between instrumenter_begin() and instrumenter_end().
 */
#pragma once

#include "analysis/instrument/code_private.h"
#include "lib/clc/source/splice.h"
#include "lib/util/text_buffer.h"

/*
 * For added functions. Inlined at every operation, they would keep PoCL's compiler busy for
 * minutes. They are not `static`, which OpenCL C 1.1 lacks.
 */
#define NOINLINE "__attribute__((noinline)) "

struct instrumenter {
	const struct syntax *syntax;
	/*
	 * Text around a node must be inserted in order: its opening, its children's text, its
	 * closing.
	 */
	struct splices splices;
	/* The added functions, which go before the program's own. */
	struct text_buffer definitions;
	const char **defined;
	size_t defined_count;
	/* The offset at which `definitions` go. */
	size_t start;
	/* The offset at which the kernel's first statements can be inserted. */
	size_t opening;
	struct arena *arena;
};

/* `runtime` defines cld_state, cld_begin(cld_state *, __global uint *) and cld_end(cld_state *). */
void instrumenter_begin(struct instrumenter *instrumenter, const struct code *code,
			const char *runtime, struct arena *arena);
/* True only the first time for a name. The caller then writes that function to `definitions`. */
bool instrumenter_must_define(struct instrumenter *instrumenter, const char *name);
struct bytes instrumenter_end(struct instrumenter *instrumenter);

/* The selector of a vector's component, such as ".s3"; "" for a scalar. */
const char *instrumenter_lane(const struct instrumenter *instrumenter, unsigned lane,
			      unsigned lanes);
