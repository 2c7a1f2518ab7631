/*
 * Follows one work-item through a kernel's syntax tree, to learn what the work-item reads. The
 * scalar arguments and the range are known; what memory holds is not. So a value is a number, an
 * address in an argument, or unknown. Where a condition is unknown both branches are taken, and
 * nothing in them counts as certain.
 */
#pragma once

#include "replay/order/kernel_tree.h"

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
	/* May be NULL. */
	void (*visit)(void *context, struct certain_read read);
	void *context;
	/* For each argument: set if the work-item may read or write there. May be NULL. */
	bool *may_touch;
};

/* Returns the number of steps taken, which has a fixed limit. */
uint64_t work_item_follow(const struct work_item *item);
