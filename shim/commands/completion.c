/* Polls the events of pending commands, and turns their status into the state of their records. */
#include "shim/commands/completion.h"

#include <sched.h>

#include "shim/call.h"
#include "shim/commands/callbacks.h"
#include "shim/commands/pending.h"
#include "shim/commands/wait_limit.h"
#include "shim/failures/failures.h"
#include "shim/snapshots/digest_cache.h"
#include "shim/snapshots/snapshot.h"

/* Commands mostly end in order, so collecting stops after this many running ones in a row. */
#define MAX_UNFINISHED_POLLS 16
/* Polling spins at first, since the shortest sleep takes longer than a small launch. */
#define SPIN_TIME (NS_PER_MS / 2)
#define MAX_SLEEP NS_PER_MS
/* When room is short, a launch that has timed out is given this many times its wait limit. */
#define WAIT_FACTOR_FOR_ROOM 12
/* Generous, since a kernel's first launch may have to compile the kernel. */
#define EXIT_WAIT_LIMIT (20 * NS_PER_S)

/* Held while a launch that runs ahead is published as unfinished, so that no thread finishes it. */
static pthread_mutex_t draft_mutex = PTHREAD_MUTEX_INITIALIZER;

extern void *__dso_handle;
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *module);

cl_int completion_event_status(const struct command_object *cmd, cl_event event)
{
	cl_int status = CL_COMPLETE;

	if (event && cmd->driver->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
						 sizeof status, &status, NULL) != CL_SUCCESS)
		return CL_INVALID_EVENT;
	return status;
}

static bool has_ended(const struct command_object *cmd)
{
	return completion_event_status(cmd, completion_event(cmd)) <= CL_COMPLETE ||
	       completion_event_status(cmd, cmd->event) < CL_COMPLETE;
}

void completion_flush_queue(const struct command_object *cmd, const struct queue_object *queue)
{
	tracking_lock();
	bool would_hang = queue->device->runs_in_caller && gates_block_any_command();
	tracking_unlock();
	/* A queue that has been released was flushed by its release. */
	if (!would_hang && object_is_alive(queue))
		cmd->driver->clFlush(queue->object.handle);
}

bool completion_await_for(struct command_object *cmd, uint64_t wait_limit_ns)
{
	uint64_t start = clock_ns();

	completion_flush_queue(cmd, cmd->queue);
	while (!has_ended(cmd)) {
		uint64_t waited = clock_ns() - start;
		struct timespec pause = clock_timespec(MIN(waited / 8, MAX_SLEEP));

		if (waited >= wait_limit_ns || cmd->queue->device->runs_in_caller) {
			cmd->waited_in_vain_ns += wait_limit_ns;
			return false;
		}
		if (waited < SPIN_TIME)
			sched_yield();
		else
			nanosleep(&pause, NULL);
	}
	return true;
}

static bool reads_have_ended(const struct command_object *cmd)
{
	for (size_t i = 0; i < cmd->own_event_count; i++)
		if (completion_event_status(cmd, cmd->own_events[i]) > CL_COMPLETE)
			return false;
	return true;
}

static cl_int final_status(const struct command_object *cmd)
{
	cl_int status = completion_event_status(cmd, cmd->event);

	/* Intel's runtime reports a cancelled command as complete. */
	tracking_lock();
	if (status == CL_COMPLETE && cmd->issue_mode != ISSUE_PASS_THROUGH &&
	    gates_may_have_failed(&cmd->gates))
		status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
	tracking_unlock();
	return status;
}

static const char *kernel_name(const struct command_object *cmd)
{
	for (size_t i = 0; i < cmd->dependency_count; i++)
		if (cmd->dependencies[i] && cmd->dependencies[i]->kind == RECORD_KERNEL)
			return ((const struct kernel *)cmd->dependencies[i]->record)->name;
	return NULL;
}

/* A command that the application has cancelled through a user event is not a failed call. */
static void record_failure(struct command_object *cmd)
{
	tracking_lock();
	bool is_cancelled = gates_may_have_failed(&cmd->gates);
	tracking_unlock();

	cmd->record.reason = "it failed, or an event that it waited for did";
	if (!is_cancelled && cmd->record.status != CL_INVALID_EVENT &&
	    cmd->record.status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
		failures_observe_command(&cmd->record, kernel_name(cmd));
}

static void complete_record(struct command_object *cmd)
{
	struct command *record = &cmd->record;
	cl_int status = final_status(cmd);
	bool arrived = status >= CL_COMPLETE &&
		       completion_event_status(cmd, cmd->last_read) == CL_COMPLETE;

	if (!arrived)
		snapshots_give_up(cmd, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
	/*
	 * After a failure a read may still be running. Its staging and its event are then leaked.
	 */
	if (arrived || reads_have_ended(cmd))
		snapshots_store(cmd);
	if (!arrived)
		cmd->own_event_count = 0;
	if (record->state == STATE_FAILED)
		return;
	record->status = MIN(status, CL_COMPLETE);
	if (record->status)
		record->state = STATE_FAILED;
	else
		record->state = cmd->takes_snapshots ? STATE_DONE : STATE_SKIPPED;
	if (record->state == STATE_FAILED)
		record_failure(cmd);
	else
		wait_limit_adapt(cmd);
	if (record->kind == COMMAND_LAUNCH &&
	    (record->state != STATE_DONE || cmd->doubt || cmd->timed_out_at))
		digest_cache_invalidate();
	if (record->kind == COMMAND_COPY && record->state == STATE_DONE)
		digest_cache_copy(cmd);
}

void completion_finish(struct command_object *cmd)
{
	/* Finishing a launch that runs ahead waits for earlier ones, which a callback must not. */
	if (cmd->runs_ahead && this_call.in_callback)
		return;
	/* Another thread is finishing it. Wait for that, since the process may be about to exit. */
	if (atomic_exchange(&cmd->is_finished, true)) {
		if (!this_call.in_callback)
			pending_await_removal(cmd);
		return;
	}
	/* Waits for a thread that is publishing the launch as unfinished. */
	if (cmd->runs_ahead) {
		pthread_mutex_lock(&draft_mutex);
		pthread_mutex_unlock(&draft_mutex);
	}
	complete_record(cmd);
	command_publish(cmd);
	pending_remove(cmd);
}

void completion_wait_and_finish(struct command_object *cmd)
{
	cl_event event = completion_event(cmd);

	cmd->driver->clWaitForEvents(1, &event);
	completion_finish(cmd);
}

void completion_collect(void)
{
	struct command_object *next = pending_next_ready(NULL);

	for (unsigned unfinished = 0; next && unfinished < MAX_UNFINISHED_POLLS;) {
		HELD struct command_object *cmd = next;

		next = pending_next_ready(cmd);
		if (has_ended(cmd)) {
			unfinished = 0;
			completion_finish(cmd);
		} else {
			unfinished++;
		}
	}
	object_drop(next);
}

bool completion_publish_running_ahead(void)
{
	bool any = false;

	completion_collect();
	for (struct command_object *next = pending_next_ready(NULL); next;) {
		HELD struct command_object *cmd = next;

		next = pending_next_ready(cmd);
		any |= cmd->runs_ahead;
		pthread_mutex_lock(&draft_mutex);
		if (cmd->runs_ahead && !cmd->is_finished && !cmd->draft)
			command_publish(cmd);
		pthread_mutex_unlock(&draft_mutex);
	}
	return any;
}

void completion_reset_in_child(void)
{
	draft_mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

void completion_finish_running_ahead(const struct queue_object *queue, uint64_t id)
{
	struct command_object *next = pending_next_ready(NULL);

	while (next && next->record.id <= id) {
		HELD struct command_object *cmd = next;

		next = pending_next_ready(cmd);
		if (cmd->runs_ahead && cmd->queue == queue)
			completion_wait_and_finish(cmd);
	}
	object_drop(next);
}

/* A launch's own wait limit may shorten a drain's, but not below COMPLETION_WAIT_LIMIT. */
static uint64_t drain_limit(const struct command_object *cmd, uint64_t wait_limit_ns)
{
	if (!cmd->wait_limit_ns)
		return wait_limit_ns;
	return MIN(wait_limit_ns, MAX(cmd->wait_limit_ns, COMPLETION_WAIT_LIMIT));
}

static void drain(bool (*matches)(const struct command_object *cmd), uint64_t wait_limit_ns)
{
	bool keeps_waiting = !this_call.in_callback;

	for (struct command_object *next = pending_next_ready(NULL); next;) {
		HELD struct command_object *cmd = next;

		next = pending_next_ready(cmd);
		if (matches && !matches(cmd))
			continue;
		if (keeps_waiting && cmd->waited_in_vain_ns < wait_limit_ns &&
		    pending_will_end(cmd))
			completion_await_for(cmd, drain_limit(cmd, wait_limit_ns));
		if (has_ended(cmd))
			completion_finish(cmd);
		else if (cmd->waited_in_vain_ns)
			keeps_waiting = false;
	}
	completion_collect();
}

void completion_drain(bool (*matches)(const struct command_object *cmd))
{
	drain(matches, COMPLETION_WAIT_LIMIT);
}

/*
 * Without this wait, the snapshots of a whole run could pile up behind a kernel that is only slow.
 */
void completion_make_room(void)
{
	HELD struct command_object *cmd = this_call.in_callback ? NULL : pending_next_ready(NULL);
	uint64_t wait_limit_ns =
		cmd && cmd->timed_out_at ? WAIT_FACTOR_FOR_ROOM * cmd->wait_limit_ns : 0;

	if (wait_limit_ns && cmd->waited_in_vain_ns < wait_limit_ns) {
		if (completion_await_for(cmd, wait_limit_ns))
			completion_finish(cmd);
		else
			cmd->timed_out_at = clock_ns();
	}
	completion_drain(NULL);
}

/*
 * Runs as a thread's destructor, which comes before any exit handler. By the time of the exit
 * handlers, a driver that is still compiling has lost its static objects, and crashes.
 */
static void drain_at_exit(void *table)
{
	if (!call_enter_internal(table, "exit"))
		return;
	callbacks_await_due();
	drain(NULL, EXIT_WAIT_LIMIT);
	callbacks_await_due();
	call_leave();
}

void completion_drain_at_exit(void)
{
	static _Thread_local bool watching;

	if (!watching && !this_call.in_callback) {
		watching = true;
		__cxa_thread_atexit_impl(drain_at_exit, (void *)driver(), &__dso_handle);
	}
}
