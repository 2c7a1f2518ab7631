#include "shim/commands/host.h"

#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/commands/callbacks.h"
#include "shim/commands/flights.h"
#include "shim/commands/landing.h"
#include "shim/commands/patience.h"
#include "shim/commands/ready.h"
#include "shim/commands/sources.h"
#include "shim/commands/unrecorded.h"
#include "shim/objects/event.h"
#include "shim/snapshots/intake.h"

static void publish(struct command record, struct note *needed)
{
	if (!session_records_everything())
		return;
	record.state = STATE_DONE;

	struct note *note = note_new(RECORD_COMMAND, &record);
	journal_publish(needed);
	journal_publish(note);
	note_drop(note);
}

void host_created(struct memory_object *memory, const void *host, struct region layout)
{
	if (!memory || !host || memory->unsupported || !session_records_everything())
		return;
	/* Of the views, only a buffer over SVM brings data: what the host alone has put there. */
	tracking_lock();
	bool brings_data = memory->root == memory ||
			   (memory->root->record.kind == MEMORY_SVM && !memory->root->last_writer);
	tracking_unlock();
	if (!brings_data)
		return;

	struct command record = command_new(COMMAND_CREATE);
	struct access access = {
		.memory = memory->root->record.id,
		.mode = ACCESS_WRITE,
		.region = region_range(memory->record.offset, memory->record.size),
		.after = intake_of_host(host, layout),
	};
	record.blocking = true;
	record.accesses = &access;
	record.access_count = 1;
	publish(record, memory->root->object.note);
}

void host_made_user_event(cl_event event)
{
	struct command record = command_new(COMMAND_USER_EVENT);

	if (!event)
		return;
	record.id = note_next_id(RECORD_COMMAND);
	event_track(event, record.id, NULL, (struct gates){.ids = {record.id}, .count = 1},
		    (struct pollers){0});
	publish(record, NULL);
}

static bool is_unordered(const struct operation *op)
{
	return op->unordered;
}

struct operation *host_sets_user_event(cl_event handle, cl_int status)
{
	HELD struct event_object *event = object_find(OBJECT_EVENT, handle);

	if (!event || event->queue || status > CL_COMPLETE)
		return NULL;
	/* What could not be queued behind the gated commands gets out of their way now. */
	tracking_lock();
	bool any_unordered = ready_has_unordered();
	tracking_unlock();
	if (any_unordered)
		landing_drain(is_unordered);
	landing_watch_exit();

	struct command record = command_new(COMMAND_SET_EVENT);
	record.status = status;
	record.waits = &(struct wait){event->command};
	record.wait_count = 1;
	publish(record, NULL);
	tracking_lock();
	if (status == CL_COMPLETE)
		event->gates.count = 0;
	else if (event->gates.count)
		gate_close(event->command);

	struct operation *op = ready_last(), *watched = NULL, **end = &watched;
	flights_open_gate(event->command, status != CL_COMPLETE);
	while ((op = ready_next(op)))
		if (!op->in_hook)
			end = patience_watch(op, end);
	tracking_unlock();
	return watched;
}

void host_await_reads(cl_uint count, const cl_event *events, bool succeeded)
{
	for (cl_uint i = 0; i < count; i++) {
		HELD struct event_object *event = object_find(OBJECT_EVENT, events[i]);
		HELD struct operation *op = event ? flights_find(event->command) : NULL;

		if (op && succeeded)
			landing_wait(op);
		else if (op && !op->awaited_ns && landing_status(op, op->event) <= CL_COMPLETE)
			landing_await(op, LANDING_PATIENCE);
	}
}

static uint64_t publish_unseen_order(enum command_kind kind)
{
	struct command record = command_new(kind);

	record.id = note_next_id(RECORD_COMMAND);
	record.marks |= MARK_UNSEEN_ORDER;
	publish(record, NULL);
	return record.id;
}

void host_waited_unseen(void)
{
	/* Polling would otherwise fill the capture: one mark does until the next command. */
	static _Atomic uint64_t last_mark;

	if (!last_mark || last_mark != note_last_id(RECORD_COMMAND))
		last_mark = publish_unseen_order(COMMAND_WAIT);
	landing_drain(NULL);
}

uint64_t host_adds_unseen_order(void)
{
	return publish_unseen_order(COMMAND_OTHER);
}

void host_saw(cl_uint count, const cl_event *events)
{
	SCOPED_ARENA(arena);
	struct command record = command_new(COMMAND_WAIT);

	sources_end_for_event();
	record.waits = checked(arena_alloc(&arena, count, sizeof *record.waits));
	for (cl_uint i = 0; record.waits && i < count; i++) {
		HELD struct event_object *event = object_find(OBJECT_EVENT, events[i]);

		/* Each thread's first look is recorded, since polling would fill the capture. */
		if (!event)
			host_waited_unseen();
		else if (atomic_exchange(&event->seen_by, record.thread) != record.thread)
			record.waits[record.wait_count++].command = event->command;
	}
	if (record.wait_count)
		publish(record, NULL);
	landing_collect();
}

void host_finished(struct queue_object *queue, uint64_t up_to)
{
	struct command record = command_new(COMMAND_FINISH);

	record.id = up_to;
	record.queue = note_id(queue->object.note);
	record.blocking = true;
	queue->finished_to = up_to;
	unrecorded_finished(queue, up_to);
	publish(record, queue->object.note);
	landing_collect();

	/*
	 * Nothing waits for a failed gate any more, unless another thread has added to the queue.
	 */
	tracking_lock();
	if (!gates_hold_commands())
		queue->all = queue->inherited = (struct gates){0};
	tracking_unlock();
}

void host_resumes(void)
{
	this_call.has_waited = true;
	callbacks_settle();
	if (!this_call.in_callback)
		journal_checkpoint();
}

void host_blocked(struct operation *op)
{
	if (!op->queue->out_of_order)
		op->queue->finished_to = op->record.id;
	if (!op->landed && !this_call.in_callback && landing_await(op, LANDING_PATIENCE))
		landing_finish(op);
	landing_collect();
	host_resumes();
}
