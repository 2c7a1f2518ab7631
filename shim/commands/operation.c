#include "shim/commands/operation.h"

#include "lib/store/bounds.h"
#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/snapshots/ledger.h"

/* The driver has yet to refuse a larger one, whose size may be more than there is to read. */
#define LARGEST_PATTERN 128

struct command command_new(enum command_kind kind)
{
	return (struct command){
		.kind = kind,
		.call = this_call.name,
		.thread = thread_number(),
		.marks = this_call.marks,
		.start_ns = session_elapsed_ns(),
		.launch.number = -1,
	};
}

static void destroy_operation(void *object)
{
	struct operation *op = object;

	for (size_t i = 0; i < op->record.access_count; i++)
		memory_drop_for_command(op->targets[i].memory);
	for (size_t i = 0; i < op->need_count; i++)
		note_drop(op->needs[i]);
	if (op->event)
		op->driver->clReleaseEvent(op->event);
	for (size_t i = 0; i < op->own_event_count; i++)
		op->driver->clReleaseEvent(op->own_events[i]);
	note_drop(op->draft);
	object_drop(op->kernel);
	object_drop(op->queue);
}

struct operation *operation_new(enum command_kind kind, cl_command_queue handle, cl_bool blocking)
{
	HELD struct queue_object *queue = queue_get(handle);
	struct operation *op = object_new(OBJECT_UNLISTED, sizeof *op, queue);

	if (!op) {
		ledger_distrust();
		return NULL;
	}
	op->object.destroy = destroy_operation;
	op->queue = object_hold(queue);
	op->driver = driver();
	op->record = command_new(kind);
	op->record.queue = note_id(queue->object.note);
	op->record.blocking = blocking != CL_FALSE;
	op->wanted = op->snapshots = session_records_everything();
	return op;
}

struct target *operation_touch(struct operation *op, struct memory_object *memory,
			       struct region region, enum access_mode mode, enum keep keep)
{
	if (!op)
		return NULL;
	if (!memory || memory->unsupported || !region_within(&region, memory->record.size)) {
		/* The driver may carry it out all the same, on bytes that other objects share. */
		if (mode != ACCESS_READ)
			ledger_distrust();
		return NULL;
	}

	struct arena *arena = &op->object.arena;
	size_t count = op->record.access_count;
	struct access *accesses = arena_grow(arena, op->record.accesses, count, sizeof *accesses);
	struct target *targets = arena_grow(arena, op->targets, count, sizeof *targets);
	if (!checked(accesses) || !checked(targets))
		return NULL;

	targets[count] = (struct target){
		.memory = memory_hold_for_command(memory), .region = region, .keep = keep};
	if (op->record.kind == COMMAND_LAUNCH)
		region = region_range(region.offset, region_bytes(&region));
	else if (mode != ACCESS_READ)
		memory_note_host_data(memory, region);
	region.offset += memory->record.offset;
	accesses[count] = (struct access){memory->root->record.id, mode, region, {0}, {0}};
	op->record.accesses = accesses;
	op->targets = targets;
	return &targets[op->record.access_count++];
}

void operation_carries(struct operation *op, const void *data, size_t size)
{
	struct access *access = &op->record.accesses[op->record.access_count - 1];

	if (op->snapshots && data && size && size <= LARGEST_PATTERN &&
	    region_bytes(&access->region) % size == 0)
		access->after = content_of(data, size, journal_chunk, NULL);
}

void operation_needs(struct operation *op, struct note *note)
{
	struct note **needs =
		checked(arena_grow(&op->object.arena, op->needs, op->need_count, sizeof note));

	if (needs) {
		needs[op->need_count++] = note_hold(note);
		op->needs = needs;
	}
}

void operation_keep_event(struct operation *op, cl_event event)
{
	cl_event *events = checked(
		arena_grow(&op->object.arena, op->own_events, op->own_event_count, sizeof event));

	if (events) {
		events[op->own_event_count++] = event;
		op->own_events = events;
	}
}

void operation_skip(struct operation *op, const char *reason)
{
	op->snapshots = false;
	if (!op->record.reason)
		op->record.reason = checked(reason);
}

void operation_publish(struct operation *op)
{
	struct command record = op->record;

	if (!op->wanted)
		return;
	record.doubt = op->doubt;
	if (record.state == STATE_UNFINISHED && !record.reason && op->manner == MANNER_DEFERRED)
		record.reason =
			"it was still waiting for a user event, or running, when the capture "
			"ended";
	/* What the driver refused is no launch, and touched nothing. */
	if (record.state == STATE_FAILED && record.launch.number < 0) {
		record.kind = record.kind == COMMAND_LAUNCH ? COMMAND_OTHER : record.kind;
		record.argument_count = record.access_count = 0;
	}

	for (size_t i = 0; record.state == STATE_SKIPPED && i < record.access_count; i++)
		memory_note_host_data(op->targets[i].memory, op->targets[i].region);

	struct note *note = note_new(RECORD_COMMAND, &record);
	journal_publish(op->queue->object.note);
	for (size_t i = 0; i < record.access_count; i++)
		journal_publish(op->targets[i].memory->root->object.note);
	for (size_t i = 0; i < op->need_count; i++)
		journal_publish(op->needs[i]);
	journal_publish(note);
	if (op->draft)
		op->draft->superseded = true;
	note_drop(op->draft);
	op->draft = note;
}
