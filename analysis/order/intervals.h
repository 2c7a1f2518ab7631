/*
 * An interval tree: a set of byte ranges that can be searched for overlap. NULL is the empty set.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* To be the first member of whatever the caller keeps in the set. */
struct interval {
	uint64_t start, end;
	/* Tells equal intervals apart. */
	uint64_t tag;
	/* The set is a treap. `max_end` is the largest `end` in the subtree. */
	struct interval *left, *right;
	uint64_t priority, max_end;
};

/* Returns the interval with the same start, end and tag, or NULL. */
struct interval *intervals_find(struct interval *set, const struct interval *key);
void intervals_add(struct interval **set, struct interval *interval);

enum interval_action {
	INTERVAL_KEEP,
	/* The interval is taken out of the set and passed to free(). */
	INTERVAL_FREE,
	/* The interval is kept, and the search ends. */
	INTERVAL_STOP,
};

typedef enum interval_action interval_visitor(void *context, struct interval *interval);

/* Visits, in order, the intervals that overlap the bytes from `start` to before `end`. */
void intervals_search(struct interval **set, uint64_t start, uint64_t end, interval_visitor *visit,
		      void *context);
