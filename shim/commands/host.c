/*
 * Publishes the host's actions as commands, so that a reader of the capture knows what was ordered.
 */
#include "shim/commands/host.h"

#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/commands/callbacks.h"
#include "shim/commands/completion.h"
#include "shim/commands/pending.h"
#include "shim/commands/ready.h"
#include "shim/commands/unrecorded.h"
#include "shim/commands/upload_watch.h"
#include "shim/commands/wait_limit.h"
#include "shim/objects/event.h"
#include "shim/snapshots/chunker.h"
#include "shim/stacks/breakpoint.h"
#include "shim/stacks/call_site.h"

static void publish_host_command(struct command record, struct record_ref *needed)
{
	if (!session_records_everything())
		return;
	record.state = STATE_DONE;
	record.site = record_ref_id(call_site_here());

	struct record_ref *ref = record_ref_new(RECORD_COMMAND, &record);
	journal_publish(needed);
	journal_publish(ref);
	breakpoint_pass(BREAK_AT_COMMAND, record_ref_id(ref));
	record_ref_drop(ref);
}

void host_record_creation(struct memory_object *memory, const void *host, struct region layout)
{
	if (!memory || !host || memory->unsupported || !session_records_everything())
		return;
	/* A view brings no new data, except a buffer over SVM that only the host has written. */
	tracking_lock();
	bool brings_data = memory->root == memory ||
			   (memory->root->record.kind == MEMORY_SVM && !memory->root->last_writer);
	tracking_unlock();
	if (!brings_data)
		return;

	struct command record = command_record_new(COMMAND_CREATE);
	struct access access = {
		.memory = memory->root->record.id,
		.mode = ACCESS_WRITE,
		.region = region_range(memory->record.offset, memory->record.size),
		.after = chunker_store_host_region(host, layout),
	};
	record.blocking = true;
	record.accesses = &access;
	record.access_count = 1;
	publish_host_command(record, memory->root->object.ref);
}

void host_record_user_event(cl_event event)
{
	struct command record = command_record_new(COMMAND_USER_EVENT);

	if (!event)
		return;
	record.id = record_next_id(RECORD_COMMAND);
	event_track(event, record.id, NULL, (struct gates){.ids = {record.id}, .count = 1},
		    (struct pollers){0});
	publish_host_command(record, NULL);
}

static bool is_unordered_command(const struct command_object *cmd)
{
	return cmd->is_unordered;
}

struct command_object *host_record_set_user_event(cl_event handle, cl_int status)
{
	HELD struct event_object *event = object_find(OBJECT_EVENT, handle);

	if (!event || event->queue || status > CL_COMPLETE)
		return NULL;
	/*
	 * Commands that could not be ordered behind the blocked ones must end before those start.
	 */
	tracking_lock();
	bool any_unordered = ready_has_unordered();
	tracking_unlock();
	if (any_unordered)
		completion_drain(is_unordered_command);
	completion_drain_at_exit();

	struct command record = command_record_new(COMMAND_SET_EVENT);
	record.status = status;
	record.waits = &(struct wait){event->command};
	record.wait_count = 1;
	publish_host_command(record, NULL);
	tracking_lock();
	if (status == CL_COMPLETE)
		event->gates.count = 0;
	else if (event->gates.count)
		gate_close(event->command);

	struct command_object *cmd = ready_last(), *supervised = NULL, **end = &supervised;
	pending_open_gate(event->command, status != CL_COMPLETE);
	while ((cmd = ready_next(cmd)))
		if (!cmd->in_hook)
			end = wait_limit_supervise(cmd, end);
	tracking_unlock();
	return supervised;
}

void host_await_reads(cl_uint count, const cl_event *events, bool succeeded)
{
	for (cl_uint i = 0; i < count; i++) {
		HELD struct event_object *event = object_find(OBJECT_EVENT, events[i]);
		HELD struct command_object *cmd = event ? pending_find(event->command) : NULL;

		if (cmd && succeeded)
			completion_wait_and_finish(cmd);
		else if (cmd && !cmd->waited_in_vain_ns &&
			 completion_event_status(cmd, cmd->event) <= CL_COMPLETE)
			completion_await_for(cmd, COMPLETION_WAIT_LIMIT);
	}
}

static uint64_t publish_unseen_order(enum command_kind kind)
{
	struct command record = command_record_new(kind);

	record.id = record_next_id(RECORD_COMMAND);
	record.marks |= MARK_UNSEEN_ORDER;
	publish_host_command(record, NULL);
	return record.id;
}

void host_record_unseen_wait(void)
{
	/* One record is enough until the next command. Polling would otherwise fill the capture. */
	static _Atomic uint64_t last_mark;

	if (!last_mark || last_mark != record_last_id(RECORD_COMMAND))
		last_mark = publish_unseen_order(COMMAND_WAIT);
	completion_drain(NULL);
}

uint64_t host_record_unseen_order(void)
{
	return publish_unseen_order(COMMAND_OTHER);
}

void host_record_wait(cl_uint count, const cl_event *events)
{
	SCOPED_ARENA(arena);
	struct command record = command_record_new(COMMAND_WAIT);

	upload_watch_end_for_event();
	record.waits = oom_checked(arena_alloc(&arena, count, sizeof *record.waits));
	for (cl_uint i = 0; record.waits && i < count; i++) {
		HELD struct event_object *event = object_find(OBJECT_EVENT, events[i]);

		/* Polling would fill the capture, so a thread's repeated queries are left out. */
		if (!event)
			host_record_unseen_wait();
		else if (atomic_exchange(&event->seen_by, record.thread) != record.thread)
			record.waits[record.wait_count++].command = event->command;
	}
	if (record.wait_count)
		publish_host_command(record, NULL);
	completion_collect();
}

void host_record_finish(struct queue_object *queue, uint64_t up_to)
{
	struct command record = command_record_new(COMMAND_FINISH);

	record.id = up_to;
	record.queue = record_ref_id(queue->object.ref);
	record.blocking = true;
	queue->finished_to = up_to;
	unrecorded_finished(queue, up_to);
	publish_host_command(record, queue->object.ref);
	completion_collect();

	/*
	 * No command waits for a failed gate any more, unless another thread has added to the
	 * queue.
	 */
	tracking_lock();
	if (!gates_block_any_command())
		queue->all = queue->inherited = (struct gates){0};
	tracking_unlock();
}

void host_after_wait(void)
{
	this_call.has_waited = true;
	callbacks_await_due();
	if (!this_call.in_callback)
		journal_checkpoint();
}

void host_after_blocking_command(struct command_object *cmd)
{
	if (!cmd->queue->out_of_order)
		cmd->queue->finished_to = cmd->record.id;
	if (!cmd->is_finished && !this_call.in_callback &&
	    completion_await_for(cmd, COMPLETION_WAIT_LIMIT))
		completion_finish(cmd);
	completion_collect();
	host_after_wait();
}
