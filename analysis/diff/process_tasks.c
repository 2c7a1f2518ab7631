#include "analysis/diff/process_tasks.h"

struct task {
	uint64_t request;
	/*
	 * By side: how many processes did the task, the last of them, and that process's first
	 * result.
	 */
	size_t process_counts[2], processes[2];
	uint64_t results[2];
};

static uint64_t request_of(const struct timeline *timeline, uint32_t launch)
{
	const struct timeline_step *step = &timeline->steps[launch];
	const char *name = step_name(timeline, launch);
	uint64_t hash =
		hash_mix(hash_mix(checksum_add(0, name, strlen(name)), step->scalars), step->range);

	for (uint32_t i = 0; i < step->use_count; i++) {
		uint32_t producer = step_uses(timeline, step)[i].producer;

		if (producer && timeline->steps[producer].role == ROLE_UPLOAD)
			hash = hash_mix(hash, timeline->steps[producer].result);
	}
	return hash;
}

void process_tasks_add(struct process_tasks *tasks, int side, size_t process,
		       const struct timeline *timeline)
{
	for (uint32_t i = 1; i <= timeline->step_count; i++) {
		if (timeline->steps[i].role != ROLE_LAUNCH)
			continue;

		uint64_t request = request_of(timeline, i);
		struct task *task = MAP_GET(&tasks->by_request, request, struct task);
		if (task->process_counts[side] && task->processes[side] == process)
			continue;
		task->request = request;
		task->process_counts[side]++;
		task->processes[side] = process;
		task->results[side] = timeline->steps[i].result;
	}
}

static bool is_done_once_in_each(const struct task *task)
{
	return task->process_counts[0] == 1 && task->process_counts[1] == 1;
}

static bool has_moved(const struct task *task, const struct partner *partners)
{
	return is_done_once_in_each(task) &&
	       partners[task->processes[0]].index != task->processes[1];
}

/* A task whose results differ, if possible one that has not moved; or NULL. */
static const struct task *find_differing(const struct process_tasks *tasks,
					 const struct partner *partners)
{
	const struct task *found = NULL;

	for (const struct task *task = map_first(&tasks->by_request); task; task = map_next(task)) {
		if (!is_done_once_in_each(task) || task->results[0] == task->results[1])
			continue;
		if (!has_moved(task, partners))
			return task;
		if (!found)
			found = task;
	}
	return found;
}

/* Whether each run has a task that the other lacks. If so, the hosts did give different data. */
static bool have_other_requests(const struct process_tasks *tasks)
{
	bool lacks[2] = {false, false};

	for (const struct task *task = map_first(&tasks->by_request); task; task = map_next(task))
		for (int side = 0; side < 2; side++)
			lacks[side] |= !task->process_counts[side];
	return lacks[0] && lacks[1];
}

static void list_unshared(const struct process_tasks *tasks, struct map *unshared)
{
	for (const struct task *task = map_first(&tasks->by_request); task; task = map_next(task))
		if (!task->process_counts[0] || !task->process_counts[1])
			MAP_MARK(unshared, task->request);
}

static void make_partners(const struct task *task, struct partner *partners, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (partners[i].index == task->processes[1])
			partners[i].index = partners[task->processes[0]].index;
	partners[task->processes[0]].index = task->processes[1];
}

void process_tasks_mark_moved(const struct process_tasks *tasks, struct partner *partners,
			      size_t count, struct map *unshared)
{
	const struct task *differing = find_differing(tasks, partners);

	if (differing)
		make_partners(differing, partners, count);
	else if (have_other_requests(tasks))
		list_unshared(tasks, unshared);
	for (const struct task *task = map_first(&tasks->by_request); task; task = map_next(task)) {
		if (!has_moved(task, partners))
			continue;
		for (size_t i = 0; i < count; i++)
			partners[i].has_other_tasks |=
				i == task->processes[0] || partners[i].index == task->processes[1];
	}
}

void process_tasks_free(struct process_tasks *tasks)
{
	map_free(&tasks->by_request);
}

bool task_is_unshared(const struct map *unshared, const struct timeline *timeline, uint32_t launch)
{
	uint64_t request = request_of(timeline, launch);

	return MAP_FIND(unshared, request) != NULL;
}
