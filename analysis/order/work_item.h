/*
 * Follows one work-item through a kernel's syntax tree, to learn what the work-item reads. The
 * arguments and the range are known, and so is memory that the launch left as it was. What local
 * memory holds, or what floating-point arithmetic gives, is not. Where a condition is unknown both
 * branches are taken, and nothing in them counts as certain.
 */
#pragma once

#include "lib/clc/kernel_tree.h"

/* The work-item reads one piece of `size` bytes, out of those that fill `start` to `end`. */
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
	/* These three may be NULL. `images` has an entry for each argument. */
	const struct image *images;
	/* Returns false unless the bytes are known to be the same throughout the launch. */
	bool (*fetch)(void *context, size_t argument, uint64_t offset, void *data, uint64_t size);
	void (*visit)(void *context, struct certain_read read);
	void *context;
	/* For each argument: set if the work-item may read or write there. May be NULL. */
	bool *may_touch;
};

/* Returns the number of steps taken, which has a fixed limit. */
uint64_t work_item_follow(const struct work_item *item);
