/*
 * Two or more captures, each compared with every other, and sorted into groups that agree.
 *
 * The diffs against the first capture advance together, launch by launch. The diffs among the other
 * captures are run to their end when the multi_diff is opened, and only their verdicts are used.
 */
#pragma once

#include <assert.h>

#include "analysis/diff/diff.h"

/* One launch of the first capture in all captures. Valid until the next multi_diff_next(). */
struct multi_diff_launch {
	/* By capture, from 1: the launch as compared between the first capture and that one. */
	const struct diff_launch **against;
	/* The capture whose verdict is the worst. */
	size_t worst;
	/*
	 * By capture: its group for this launch, or MULTI_DIFF_NO_GROUP if it was not compared. A
	 * group is named by the index of its first capture.
	 */
	size_t *groups;
};

#define MULTI_DIFF_NO_GROUP SIZE_MAX

struct multi_diff {
	struct timeline **timelines;
	size_t count;
	/* The worst verdict of each selected launch of the first capture. */
	struct verdict_counts counts;
	/* At the end, by capture: its group among the captures that agree in everything. */
	size_t *groups;

	struct diff **diffs;
	struct multi_diff_launch launch;
	struct arena arena;
};

/* Needs multi_diff_close() even after a failure. */
int multi_diff_open(struct multi_diff *multi, char *const *paths, size_t count,
		    struct diff_settings settings, struct error *err);
void multi_diff_close(struct multi_diff *multi);

/* Returns 1, or 0 after the last launch, or -1. */
int multi_diff_next(struct multi_diff *multi, const struct multi_diff_launch **launch,
		    struct error *err);

static inline struct diff *multi_diff_pair(const struct multi_diff *multi, size_t first,
					   size_t second)
{
	assert(first < second && second < multi->count);
	return multi->diffs[first * multi->count + second];
}

/* At the end: the worst diff_conclusion() of any two captures. */
enum verdict multi_diff_conclusion(const struct multi_diff *multi);
/*
 * At the end: the capture to report on. It has the worst conclusion against the first capture and,
 * among those, the earliest divergence.
 */
size_t multi_diff_most_relevant(const struct multi_diff *multi);
