/* command_begin() and command_end(), which enclose the real call of a command. See command.h. */
#include "lib/base/clock.h"
#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/commands/callbacks.h"
#include "shim/commands/completion.h"
#include "shim/commands/host.h"
#include "shim/commands/pending.h"
#include "shim/commands/unrecorded.h"
#include "shim/commands/upload_watch.h"
#include "shim/commands/wait_limit.h"
#include "shim/objects/event.h"
#include "shim/snapshots/digest_cache.h"
#include "shim/snapshots/snapshot.h"
#include "shim/stacks/breakpoint.h"
#include "shim/stacks/call_site.h"

#define MAX_REFUSED_LAUNCHES 64
#define MAX_COMMITTED_FIRST_LAUNCHES 64

/* A count without a list, or the reverse, is an error that the driver must get to report. */
static bool is_well_formed(const struct event_args *events)
{
	return (events->count == 0) == (events->waits == NULL);
}

/* Records the events that the command waits for, and inherits their gates and pollers. */
static void record_wait_list(struct command_object *cmd)
{
	cl_uint count = cmd->requested_events.waits ? cmd->requested_events.count : 0;

	cmd->record.waits =
		count ? oom_checked(arena_alloc(&cmd->object.arena, count, sizeof(struct wait)))
		      : NULL;
	for (cl_uint i = 0; cmd->record.waits && i < count; i++) {
		HELD struct event_object *event =
			object_find(OBJECT_EVENT, cmd->requested_events.waits[i]);

		if (!event) {
			cmd->is_gate = true;
			cmd->record.marks |= MARK_UNSEEN_ORDER;
			continue;
		}
		cmd->record.waits[cmd->record.wait_count++].command = event->command;
		/* The application may mean to flush that queue later, but the shim waits now. */
		if (event->queue != cmd->queue && !event_completion_is_expected(event))
			completion_flush_queue(cmd, event->queue);
		tracking_lock();
		if (!event->queue && event->gates.count)
			gate_close(event->command);
		gates_join(&cmd->gates, &event->gates);
		pollers_join(&cmd->pollers, &event->pollers);
		tracking_unlock();
	}
}

/*
 * Replaces the wait list by a copy that also has the events of the command's predecessors. For a
 * deferred command, also queues the reads of its inputs, and puts the command behind them.
 */
static void extend_wait_list(struct command_object *cmd, struct event_args *events)
{
	cl_event *waits =
		is_well_formed(events)
			? oom_checked(arena_alloc(&cmd->object.arena,
						  events->count + cmd->predecessor_count + 1,
						  sizeof *waits))
			: NULL;

	if (!waits)
		return;
	if (events->count)
		memcpy(waits, events->waits, events->count * sizeof *waits);
	for (size_t i = 0; i < cmd->predecessor_count; i++) {
		if (cmd->predecessors[i]->queue != cmd->queue)
			completion_flush_queue(cmd, cmd->predecessors[i]->queue);
		waits[events->count++] = completion_event(cmd->predecessors[i]);
	}
	events->waits = events->count ? waits : NULL;
	if (cmd->issue_mode != ISSUE_DEFERRED)
		return;

	/*
	 * The application's events stay in the list: their failure would not pass through a read.
	 */
	snapshots_enqueue(cmd, BEFORE, events);
	if (cmd->last_read && cmd->queue->out_of_order) {
		waits[events->count++] = cmd->last_read;
		events->waits = waits;
	}
}

/*
 * On a CPU, a faulty kernel kills the application, and most often in its first launch. Some
 * applications make a kernel object for each launch, so only so many commits are unconditional.
 */
static void commit_before_launch(const struct command_object *cmd)
{
	static atomic_uint first_launches;

	if (session_settings()->sync ||
	    (cmd->is_first_launch && first_launches++ < MAX_COMMITTED_FIRST_LAUNCHES))
		journal_sync();
	else if (cmd->is_first_launch)
		journal_checkpoint();
}

void command_begin(struct command_object *cmd, struct event_args *events)
{
	if (!cmd)
		return;
	cmd->requested_events = *events;
	if (!is_well_formed(events))
		cmd->takes_snapshots = false;
	/* Launches that run ahead are finished in batches, which saves polling each one. */
	if (cmd->record.kind != COMMAND_LAUNCH || !session_settings()->light ||
	    !cmd->queue->resources.is_pinned)
		completion_collect();
	if (cmd->is_recorded)
		cmd->record.site = record_ref_id(call_site_here());
	record_wait_list(cmd);
	upload_watch_before_command(cmd);
	pending_admit(cmd);
	this_call.command = cmd->is_recorded ? cmd->record.id : 0;
	breakpoint_pass(BREAK_AT_COMMAND, cmd->record.id);
	if (cmd->record.kind == COMMAND_LAUNCH)
		breakpoint_pass(BREAK_AT_LAUNCH, (uint64_t)cmd->record.launch.number);
	if (cmd->issue_mode == ISSUE_DEFERRED || cmd->predecessor_count)
		extend_wait_list(cmd, events);
	if (cmd->issue_mode == ISSUE_PASS_THROUGH)
		return;

	if (cmd->issue_mode == ISSUE_SYNCHRONOUS) {
		snapshots_prepare(cmd);
		snapshots_prefetch(cmd, BEFORE, events);
		snapshots_take(cmd, BEFORE, events);
	}
	/* A launch that runs ahead needs no event, since the read behind it has one. */
	if (events->event || !cmd->runs_ahead)
		events->event = &cmd->event;
	if (cmd->record.kind == COMMAND_LAUNCH && cmd->is_recorded && !cmd->runs_ahead) {
		command_publish(cmd);
		commit_before_launch(cmd);
	}
	cmd->record.start_ns = session_elapsed_ns();
}

/* Gives the application the command's event, if it asked for one, and tracks that event. */
static void return_event(struct command_object *cmd, cl_int status)
{
	cl_event *event_out = cmd->requested_events.event;

	if (event_out && cmd->event) {
		/* The shim's own reference is released with the command. */
		driver()->clRetainEvent(cmd->event);
		*event_out = cmd->event;
	}
	if (!event_out || (status != CL_SUCCESS && !cmd->event))
		return;

	struct gates gates = cmd->gates;
	tracking_lock();
	gates_add(&gates, cmd->record.id);
	tracking_unlock();
	event_track(*event_out, cmd->record.id, cmd->queue, gates, cmd->pollers);
}

/* Keeps the inputs of the first refused launches, so that `explain` can try other shapes. */
static void keep_refused_launch(const struct command_object *cmd)
{
	static atomic_uint kept;

	if (!cmd->draft || !cmd->takes_snapshots || kept >= MAX_REFUSED_LAUNCHES)
		return;
	kept++;

	struct command record = *(const struct command *)cmd->draft->record;
	record.id = REFUSED_LAUNCH_ID(record.id);

	struct record_ref *ref = record_ref_new(RECORD_REFUSED_LAUNCH, &record);
	journal_publish(ref);
	record_ref_drop(ref);
}

static void mark_refused(struct command_object *cmd, cl_int status)
{
	if (cmd->record.kind == COMMAND_LAUNCH)
		keep_refused_launch(cmd);
	if (cmd->record.kind == COMMAND_LAUNCH && cmd->record.launch.number >= 0)
		session_return_launch_number((uint64_t)cmd->record.launch.number);
	cmd->record.launch.number = -1;
	cmd->record.state = STATE_FAILED;
	cmd->record.status = status;
	cmd->takes_snapshots = false;
	digest_cache_distrust();
}

/*
 * Waits for a synchronous command and reads its results. Returns false if the command has exceeded
 * its wait limit, and has become a deferred one.
 */
static bool complete_now(struct command_object *cmd)
{
	if (cmd->wait_limit_ns && !completion_await_for(cmd, cmd->wait_limit_ns)) {
		pending_defer_timed_out(cmd);
		return false;
	}
	snapshots_prefetch(cmd, AFTER,
			   cmd->queue->out_of_order ? &(struct event_args){1, &cmd->event, NULL}
						    : &(struct event_args){0});
	/* Even a blocking call may return before its event is complete. */
	driver()->clWaitForEvents(1, &cmd->event);
	cmd->record.duration_ns = session_elapsed_ns() - cmd->record.start_ns;
	if (completion_event_status(cmd, cmd->event) == CL_COMPLETE)
		snapshots_take(cmd, AFTER, &(struct event_args){0});
	return true;
}

/* Ends the hook of a deferred command, and arranges for the command to be finished later. */
static void leave_pending(struct command_object *cmd)
{
	cmd->record.marks |= MARK_DEFERRED;
	if (cmd->runs_ahead) {
		pending_leave_hook(cmd);
		callbacks_collect_soon();
		return;
	}
	if (cmd->event)
		snapshots_enqueue(cmd, AFTER, &(struct event_args){1, &cmd->event, NULL});
	command_publish(cmd);

	struct command_object *supervised = NULL;
	tracking_lock();
	wait_limit_supervise(cmd, &supervised);
	tracking_unlock();
	pending_leave_hook(cmd);
	callbacks_collect_after(cmd);
	wait_limit_await_supervised(supervised);
}

cl_int command_end(struct command_object *cmd, cl_int status)
{
	if (!cmd)
		return status;
	for (size_t i = 0; i < cmd->predecessor_count; i++)
		object_drop(cmd->predecessors[i]);
	cmd->predecessor_count = 0;
	unrecorded_leave_hook(cmd);
	if (status != CL_SUCCESS)
		mark_refused(cmd, status);
	else if (cmd->runs_ahead)
		snapshots_enqueue(cmd, AFTER, &(struct event_args){0});

	/* A deferred command stays pending if it has an event, or if reads were queued for it. */
	bool stays_pending = cmd->issue_mode == ISSUE_DEFERRED && completion_event(cmd);
	if (cmd->issue_mode == ISSUE_SYNCHRONOUS && status == CL_SUCCESS && cmd->event)
		stays_pending = !complete_now(cmd);
	return_event(cmd, status);
	if (stays_pending)
		leave_pending(cmd);
	else if (cmd->is_recorded || cmd->issue_mode != ISSUE_PASS_THROUGH)
		completion_finish(cmd);

	upload_watch_after_command(cmd);
	if (cmd->record.blocking && status == CL_SUCCESS)
		host_after_blocking_command(cmd);
	object_drop(cmd);
	return status;
}
