/* What a kernel's source shows of how the kernel uses a pointer parameter. */
#pragma once

#include "shim/objects/kernel.h"

enum parameter_use {
	/* There is no source, or the pointer is used otherwise than with a subscript. */
	USE_UNKNOWN,
	USE_NONE,
	USE_READS,
	/* The kernel loads elements before it has stored any, and stores too. */
	USE_UPDATES,
	/* The kernel never loads, and may leave elements as they were. */
	USE_STORES_SOME,
	/*
	 * The kernel never loads, and stores at each work-item's own index, under no condition but
	 * a bounds check.
	 */
	USE_STORES_ALL,
};

enum parameter_use parameter_use(const struct kernel_object *kernel, size_t index);
