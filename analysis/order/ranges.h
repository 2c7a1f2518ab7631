/* A set of byte ranges that can be searched for overlap. NULL is the empty set. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The first member of whatever the caller keeps in the set. */
struct range {
	uint64_t start, end;
	/* Tells equal ranges apart. */
	uint64_t tag;
	/* A treap, in which each knows how far those under it reach. */
	struct range *left, *right;
	uint64_t priority, reach;
};

/* The member with the same start, end and tag, or NULL. */
struct range *ranges_find(struct range *set, const struct range *key);
void ranges_add(struct range **set, struct range *range);

enum range_fate {
	RANGE_KEPT,
	/* It is taken out of the set and passed to free(). */
	RANGE_FREED,
	/* It is kept, and the search ends. */
	RANGE_LAST,
};

typedef enum range_fate range_visitor(void *context, struct range *range);

/* Visits those that overlap the bytes from `start` to before `end`, in order. */
void ranges_search(struct range **set, uint64_t start, uint64_t end, range_visitor *visit,
		   void *context);
