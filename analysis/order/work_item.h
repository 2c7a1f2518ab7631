/*
 * An abstract interpreter that follows one work-item through a kernel's syntax tree, to learn what
 * the work-item reads.
 *
 * The arguments and the range are known, and so is memory that the launch left unchanged. The
 * contents of local memory and the results of floating-point arithmetic are unknown. Where a
 * condition is unknown, both branches are followed, no read in them counts as certain, and the
 * values that they assign are joined. A loop is run for a few iterations, and then widened:
 * repeated until its variables no longer lose precision.
 *
 *   work_item.c             the entry point, variables, branches and calls of functions
 *   work_item_expression.c  lvalues, loads, operators and built-in functions
 *   work_item_statement.c   loops, switches and jumps
 */
#pragma once

#include "lib/clc/kernel_tree.h"

/* The work-item reads one of the pieces of `size` bytes that fill `start` to `end`. */
struct certain_read {
	size_t argument;
	/* Counted from the argument's first byte. */
	uint64_t start, end;
	/* 0 for a pixel of an image. */
	uint64_t size;
};

struct work_item {
	const struct kernel_tree *tree;
	const struct command *launch;
	/* The position in the range, without the global offset. */
	const uint64_t *position;
	/* `images`, `fetch` and `visit` may be NULL. `images` has an entry for each argument. */
	const struct image *images;
	/*
	 * Reads recorded memory. Returns false unless the bytes are known to stay the same
	 * throughout the launch.
	 */
	bool (*fetch)(void *context, size_t argument, uint64_t offset, void *data, uint64_t size);
	void (*visit)(void *context, struct certain_read read);
	void *context;
	/* For each argument: set if the work-item may read or write there. May be NULL. */
	bool *may_touch;
};

/* The tree must have functions. Returns the number of steps taken, which has a fixed limit. */
uint64_t work_item_follow(const struct work_item *item);
