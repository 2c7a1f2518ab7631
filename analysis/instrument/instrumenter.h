/*
 * Adds code of our own to a flat text. The kernel gets a buffer as its last parameter, and each
 * function that it reaches gets `cld_s`, which points to the work-item's `cld_state`.
 */
#pragma once

#include "analysis/instrument/code_private.h"
#include "lib/clc/source/splice.h"
#include "lib/util/text_buffer.h"

/* Begins a function of ours; OpenCL C 1.1 has no `static`. Inlined at every operation, they keep
 * PoCL's compiler busy for minutes. */
#define NOINLINE "__attribute__((noinline)) "

struct instrumenter {
	const struct syntax *syntax;
	/* Insertions round a node must be made from the outside in, and then back out. */
	struct splices splices;
	/* Our functions, which go before the program's. */
	struct text_buffer definitions;
	const char **defined;
	size_t defined_count, start;
	/* Where statements can be inserted that the kernel is to begin with. */
	size_t opening;
	struct arena *arena;
};

/* `runtime` defines cld_state, cld_begin(cld_state *, __global uint *) and cld_end(cld_state *). */
void instrumenter_begin(struct instrumenter *instrumenter, const struct code *code,
			const char *runtime, struct arena *arena);
/* True the first time for a name: the caller then writes that function to `definitions`. */
bool instrumenter_must_define(struct instrumenter *instrumenter, const char *name);
struct bytes instrumenter_end(struct instrumenter *instrumenter);

/* ".s3"; "" for a scalar. */
const char *instrumenter_lane(const struct instrumenter *instrumenter, unsigned lane,
			      unsigned lanes);
