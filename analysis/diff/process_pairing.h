/*
 * Pairs the processes of two recordings. Their numbers say little, since processes that run side by
 * side take them in any order. So they are paired by what they were asked to do: the same rank,
 * then the same command line, then the most kernels, scalar arguments and uploads in common, and
 * last the nearest numbers. Equal results never count, or a pairing could hide a difference.
 */
#pragma once

#include "lib/store/recording.h"

#define NO_PARTNER SIZE_MAX

struct partner {
	/* In the second recording, or NO_PARTNER. */
	size_t index;
	/* Some work of one of the two was done by a third process in the other run. */
	bool has_other_tasks;
};

/*
 * For each capture of `first`, its partner in `second`.
 *
 * The workers of a pool take other tasks in each run, so two that are paired would seem to differ.
 * With `is_redistributed`, if both runs have the very same results all together, partners whose
 * results differ are parted again, and that flag is set. If the results are not the same, the
 * workers stay paired and are marked, and two that did one task with other results become partners.
 */
struct partner *pair_processes(const struct recording *first, const struct recording *second,
			       bool *is_redistributed, struct arena *arena);
