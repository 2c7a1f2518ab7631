/* Two or more captures, each compared with every other: which of them agree with which. */
#pragma once

#include "analysis/diff/diff.h"

/* What the captures make of one launch of the first. Valid until the next one. */
struct multi_diff_launch {
	/* By capture, from 1: the launch as compared with the first. */
	const struct diff_launch **against;
	/* The capture whose verdict is the worst. */
	size_t worst;
	/* By capture: the first that it agrees with here; MULTI_DIFF_NO_GROUP if not compared. */
	size_t *groups;
};

#define MULTI_DIFF_NO_GROUP SIZE_MAX

struct multi_diff {
	struct timeline **timelines;
	size_t count;
	/* The worst verdict of each selected launch of the first capture. */
	struct verdict_counts counts;
	/* At the end, by capture: the first of a group in which all agree in everything. */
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

/* For first < second. */
static inline struct diff *multi_diff_pair(const struct multi_diff *multi, size_t first,
					   size_t second)
{
	return multi->diffs[first * multi->count + second];
}

/* At the end: the worst conclusion about two captures, as for diff_conclusion(). */
enum verdict multi_diff_conclusion(const struct multi_diff *multi);
/* At the end: the capture that diverges from the first the earliest; else the least alike. */
size_t multi_diff_most_relevant(const struct multi_diff *multi);
