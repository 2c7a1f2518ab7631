/* Lists the queues that have unrecorded commands, and waits for each with a marker. */
#include "shim/commands/unrecorded.h"

#include <utlist.h>

#include "shim/call.h"
#include "shim/commands/completion.h"

/*
 * Unrecorded commands end by themselves, unless a kernel waits for the host through shared memory.
 */
#define WAIT_LIMIT (60 * NS_PER_S)

/* The queues with unrecorded commands, each held. Under the tracking lock. */
static struct queue_object *queues;
/*
 * How many unrecorded commands that may write are in their hooks, indexed by whether they block.
 * Under the tracking lock.
 */
static unsigned in_hooks[2];
/* A queue was released with work that could not be waited for. */
static atomic_bool lost_some;

void unrecorded_admit(struct command_object *cmd)
{
	struct queue_object *queue = cmd->queue;

	if (!queue->last_unrecorded) {
		object_hold(queue);
		LL_PREPEND2(queues, queue, next_unrecorded);
	}
	queue->last_unrecorded = cmd->record.id;
	cmd->is_unrecorded_writer = cmd->record.kind != COMMAND_READ;
	if (cmd->is_unrecorded_writer)
		in_hooks[cmd->record.blocking]++;
}

void unrecorded_leave_hook(struct command_object *cmd)
{
	if (!cmd->is_unrecorded_writer)
		return;
	tracking_lock();
	if (!--in_hooks[cmd->record.blocking])
		tracking_wake();
	tracking_unlock();
}

void unrecorded_finished(struct queue_object *queue, uint64_t up_to)
{
	tracking_lock();
	bool is_clear = queue->last_unrecorded && queue->last_unrecorded <= up_to;
	if (is_clear) {
		LL_DELETE2(queues, queue, next_unrecorded);
		queue->last_unrecorded = 0;
	}
	tracking_unlock();
	if (is_clear)
		object_drop(queue);
}

static bool can_wait_for(const struct queue_object *queue)
{
	return !this_call.in_callback && object_is_alive(queue) && !gates_block_any_command() &&
	       gates_are_open(&queue->all);
}

/*
 * Waits until the commands that `in_hooks` counts are queued, and returns whether all are. A
 * blocking command is not waited for while a gate is closed, since it may need this thread to open
 * the gate.
 */
static bool await_hooks(void)
{
	while (!this_call.in_callback &&
	       (in_hooks[false] || (in_hooks[true] && !gates_block_any_command())))
		tracking_wait();
	return !in_hooks[false] && !in_hooks[true];
}

static bool await_queue(struct queue_object *queue)
{
	if (!queue->last_unrecorded)
		return true;
	tracking_lock();
	await_hooks();

	uint64_t up_to = queue->last_unrecorded;
	bool can_wait = can_wait_for(queue);
	tracking_unlock();
	if (!up_to)
		return true;

	struct command_object marker = {.queue = queue, .driver = driver()};
	if (!can_wait || driver()->clEnqueueMarker(queue->object.handle, &marker.event))
		return false;
	if (queue->device->runs_in_caller)
		driver()->clWaitForEvents(1, &marker.event);

	bool has_ended = completion_await_for(&marker, WAIT_LIMIT);
	driver()->clReleaseEvent(marker.event);
	if (has_ended)
		unrecorded_finished(queue, up_to);
	return has_ended;
}

static struct queue_object *find_conflicting_queue(const struct command_object *cmd)
{
	struct queue_object *queue;

	tracking_lock();
	for (queue = queues; queue; queue = queue->next_unrecorded)
		if (queue->context == cmd->queue->context &&
		    (queue != cmd->queue || queue->out_of_order))
			break;
	object_hold(queue);
	tracking_unlock();
	return queue;
}

bool unrecorded_await(const struct command_object *cmd)
{
	/* Even on the launch's own queue, a command could come between it and its snapshots. */
	tracking_lock();
	bool are_queued = await_hooks();
	tracking_unlock();

	for (;;) {
		HELD struct queue_object *queue = find_conflicting_queue(cmd);

		if (!queue)
			return are_queued && !lost_some;
		if (!await_queue(queue))
			return false;
	}
}

void unrecorded_release(struct queue_object *queue)
{
	if (!await_queue(queue))
		lost_some = true;
	unrecorded_finished(queue, UINT64_MAX);
}

void unrecorded_reset_in_child(void)
{
	for (; queues; queues = queues->next_unrecorded)
		queues->last_unrecorded = 0;
	in_hooks[false] = in_hooks[true] = 0;
}
