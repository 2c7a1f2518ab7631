/*
 * Which process did which task in each of two runs, to tell a pool whose workers took other tasks
 * from a host that gave other data.
 *
 * A task is what the host asked of a launch: kernel, range, scalar arguments and uploaded inputs.
 * One that several processes of a run did, such as a worker's setup, says nothing.
 */
#pragma once

#include "analysis/diff/process_pairing.h"
#include "analysis/diff/timeline.h"

/* Zeroed, it is empty. */
struct process_tasks {
	struct map by_request;
};

/* Adds the launches of a process, which is given by its index in the recording of that side. */
void process_tasks_add(struct process_tasks *tasks, int side, size_t process,
		       const struct timeline *timeline);
/*
 * Sets `has_other_tasks` for the processes between which tasks have moved. If only tasks that have
 * moved have other results, the two processes that did the first of these are made partners.
 */
void process_tasks_mark_moved(const struct process_tasks *tasks, struct partner *partners,
			      size_t count);
void process_tasks_free(struct process_tasks *tasks);
