/* Describes what a call did or should have done, so that calls can be compared. */
#pragma once

#include "shim/failures/entries.h"

/* At most this many memory objects of one launch are followed. */
#define MAX_OBJECTS 64

/* The ids of root memory objects. */
struct memory_set {
	size_t count;
	uint64_t ids[MAX_OBJECTS];
};

/* What a call did, or should have done. */
struct work {
	enum purpose purpose;
	/*
	 * Equal in calls that do the same work. It stands for a kernel with its memory, a kernel's
	 * argument, a transfer's offset, or else the function.
	 */
	uint64_t identity;
	/* In a launch: checksums of its by-value arguments, and of its work-group's shape. */
	uint64_t scalars, work_group;
	/* In a launch: a checksum of its kernel's name, and the number of its work-items. */
	uint64_t kernel_name, items;
	/* The fewest work-items that would round up to the launch's range. */
	uint64_t min_items;
	const void *kernel;
	struct memory_set reads, writes;
	/*
	 * In a launch whose source was read: the memory whose earlier content it loads; the memory
	 * that it stores to and never loads; and, of the latter, the memory that it overwrites in
	 * full. A write of a whole buffer from the host has `fills` too.
	 */
	struct memory_set loads, outputs, fills;
};

bool memory_sets_intersect(const struct memory_set *a, const struct memory_set *b);
bool memory_set_includes(const struct memory_set *whole, const struct memory_set *part);
bool purpose_is_transfer(enum purpose purpose);

/* With `reads_source`, a launch's source is scanned for what it loads and stores, which is slow. */
void work_describe(const struct finished_call *call, bool reads_source, struct work *work);
/*
 * Whether a call sets a kernel's buffer argument to NULL. A driver accepts that, and NULL is what a
 * failed creation returns.
 */
bool call_sets_null_memory(const struct finished_call *call);
