/*
 * Keeps the addresses of buffers out of a comparison.
 *
 * A kernel can store the address of a buffer in a pointer member. No capture says where the device
 * had that buffer, so two such addresses can be called neither the same nor different. Null
 * pointers, and pointers into SVM and USM allocations, are compared like any other value.
 */
#pragma once

#include "lib/compare/launch_compare.h"

/* Set `inner`, `type` and `sides`, then call address_filter_init(). */
struct address_filter {
	struct difference_filter filter;
	/* Another filter, which is asked first; or NULL. */
	struct difference_filter *inner;
	const struct type *type;
	const struct compared_side *sides;
	/* The launch's SVM and USM allocations, by their recorded addresses. */
	struct byte_range *allocations;
	size_t allocation_count;
	/* A filter cannot fail, so the caller must check `has_failed` after the comparison. */
	bool has_excluded_address, has_failed;
	struct error *err;
};

int address_filter_init(struct address_filter *addresses, struct reader *reader,
			const struct command *launch, struct arena *arena, struct error *err);
