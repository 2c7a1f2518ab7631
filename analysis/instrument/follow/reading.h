/* Goes through one side's log, and knows at each value what it was computed from. */
#pragma once

#include "analysis/instrument/follow/watch.h"
#include "analysis/instrument/numeric/exact.h"

struct reading {
	const struct code *code;
	const struct entry *entries;
	size_t count;
	/* The entry that is being looked at, its node and its value. */
	size_t at;
	const struct node *node;
	unsigned lane;
	uint64_t bits;
	/* For each node: 1 + the entry of its latest first lane, and how often it has come. */
	size_t *latest, *visits;
};

/* Before the first entry. */
struct reading reading_of(const struct code *code, const struct watch_buffer *buffer,
			  struct arena *arena);
/* False at the end, and at an entry that the kernel cannot have written. */
bool reading_next(struct reading *reading);
struct computation reading_computation(const struct reading *reading);
