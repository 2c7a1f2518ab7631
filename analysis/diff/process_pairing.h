/*
 * Pairs the processes of two recordings. Process numbers say little, since concurrent processes
 * take them in any order. So processes are paired by what they were asked to do: first by MPI rank,
 * then by command line, then by the most kernels, scalar arguments and uploads in common, and last
 * by the nearest numbers. Equal results never count, or a pairing could hide a difference.
 */
#pragma once

#include "lib/store/recording.h"
#include "lib/util/map.h"

#define NO_PARTNER SIZE_MAX

struct partner {
	/* The partner's index in the second recording, or NO_PARTNER. */
	size_t index;
	/* Some task of one of the two processes was done by a third process in the other run. */
	bool has_other_tasks;
};

/* How a pool divided its work in the runs. It starts zeroed, and each pairing adds to it. */
struct work_division {
	/* The runs have the same results overall, and some processes were left unpaired. */
	bool is_redistributed;
	/* The set of tasks that some run lacks; see process_tasks.h. The caller frees it. */
	struct map unshared_tasks;
};

/*
 * Returns, for each capture of `first`, its partner in `second`.
 *
 * The processes of a pool take different tasks in each run, so paired processes would seem to
 * differ. That is taken into account unless `division` is NULL. If both runs have exactly the same
 * results overall, partners whose results differ are unpaired again. Otherwise they stay paired,
 * and process_tasks_mark_moved() marks them.
 */
struct partner *pair_processes(const struct recording *first, const struct recording *second,
			       struct work_division *division, struct arena *arena);
