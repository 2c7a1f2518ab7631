/*
 * Which process did which task in each of two runs. That tells a process pool that divided its work
 * differently from a host that gave different data.
 *
 * A task is what the host asked of a launch: kernel, range, scalar arguments and uploaded inputs. A
 * task that several processes of one run did, such as their setup, is no evidence.
 */
#pragma once

#include "analysis/diff/process_pairing.h"
#include "analysis/diff/timeline.h"

/* A zeroed struct is empty. */
struct process_tasks {
	struct map by_request;
};

/* Adds the launches of a process. `process` is its index in that side's recording. */
void process_tasks_add(struct process_tasks *tasks, int side, size_t process,
		       const struct timeline *timeline);
/*
 * Sets `has_other_tasks` for the processes between which tasks have moved. If only moved tasks have
 * different results, the two processes that did the first such task become partners. If no common
 * task differs, but each run has tasks that the other lacks, those are added to the set `unshared`.
 */
void process_tasks_mark_moved(const struct process_tasks *tasks, struct partner *partners,
			      size_t count, struct map *unshared);
void process_tasks_free(struct process_tasks *tasks);

/* Whether the task of a launch is in that set. */
bool task_is_unshared(const struct map *unshared, const struct timeline *timeline, uint32_t launch);
