/* Creates and destroys commands, adds their accesses, and publishes their records. */
#include "shim/commands/command.h"

#include "lib/store/range_check.h"
#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/snapshots/digest_cache.h"

/* The driver will refuse a larger pattern, whose stated size may exceed what can be read. */
#define MAX_PATTERN_SIZE 128

struct command command_record_new(enum command_kind kind)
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

static void destroy_command(void *object)
{
	struct command_object *cmd = object;

	for (size_t i = 0; i < cmd->record.access_count; i++)
		memory_drop_for_command(cmd->accesses[i].memory);
	for (size_t i = 0; i < cmd->dependency_count; i++)
		record_ref_drop(cmd->dependencies[i]);
	if (cmd->event)
		cmd->driver->clReleaseEvent(cmd->event);
	for (size_t i = 0; i < cmd->own_event_count; i++)
		cmd->driver->clReleaseEvent(cmd->own_events[i]);
	record_ref_drop(cmd->draft);
	object_drop(cmd->kernel);
	object_drop(cmd->queue);
}

struct command_object *command_new(enum command_kind kind, cl_command_queue handle,
				   cl_bool blocking)
{
	HELD struct queue_object *queue = queue_get(handle);
	struct command_object *cmd = object_new(OBJECT_INTERNAL, sizeof *cmd, queue);

	if (!cmd) {
		digest_cache_distrust();
		return NULL;
	}
	cmd->object.destroy = destroy_command;
	cmd->queue = object_hold(queue);
	cmd->driver = driver();
	cmd->record = command_record_new(kind);
	cmd->record.queue = record_ref_id(queue->object.ref);
	cmd->record.blocking = blocking != CL_FALSE;
	cmd->is_recorded = cmd->takes_snapshots = session_records_everything();
	return cmd;
}

struct tracked_access *command_add_access(struct command_object *cmd, struct memory_object *memory,
					  struct region region, enum access_mode mode,
					  enum keep_policy keep)
{
	if (!cmd)
		return NULL;
	if (!memory || memory->unsupported || !region_within(&region, memory->record.size)) {
		/* The driver may still run the command, on bytes that tracked objects share. */
		if (mode != ACCESS_READ)
			digest_cache_distrust();
		return NULL;
	}

	struct arena *arena = &cmd->object.arena;
	size_t count = cmd->record.access_count;
	struct access *recorded = arena_grow(arena, cmd->record.accesses, count, sizeof *recorded);
	struct tracked_access *accesses = arena_grow(arena, cmd->accesses, count, sizeof *accesses);
	if (!oom_checked(recorded) || !oom_checked(accesses))
		return NULL;

	accesses[count] = (struct tracked_access){
		.memory = memory_hold_for_command(memory), .region = region, .keep = keep};
	if (cmd->record.kind == COMMAND_LAUNCH)
		region = region_range(region.offset, region_bytes(&region));
	else if (mode != ACCESS_READ)
		memory_mark_host_data(memory, region);
	region.offset += memory->record.offset;
	recorded[count] = (struct access){memory->root->record.id, mode, region, {0}, {0}};
	cmd->record.accesses = recorded;
	cmd->accesses = accesses;
	return &accesses[cmd->record.access_count++];
}

void command_set_pattern(struct command_object *cmd, const void *data, size_t size)
{
	struct access *access = &cmd->record.accesses[cmd->record.access_count - 1];

	if (cmd->takes_snapshots && data && size && size <= MAX_PATTERN_SIZE &&
	    region_bytes(&access->region) % size == 0)
		access->after = content_of(data, size, journal_sink_chunk, NULL);
}

void command_add_dependency(struct command_object *cmd, struct record_ref *ref)
{
	struct record_ref **dependencies = oom_checked(arena_grow(
		&cmd->object.arena, cmd->dependencies, cmd->dependency_count, sizeof ref));

	if (dependencies) {
		dependencies[cmd->dependency_count++] = record_ref_hold(ref);
		cmd->dependencies = dependencies;
	}
}

void command_keep_event(struct command_object *cmd, cl_event event)
{
	cl_event *events = oom_checked(arena_grow(&cmd->object.arena, cmd->own_events,
						  cmd->own_event_count, sizeof event));

	if (events) {
		events[cmd->own_event_count++] = event;
		cmd->own_events = events;
	}
}

void command_skip(struct command_object *cmd, const char *reason)
{
	cmd->takes_snapshots = false;
	if (!cmd->record.reason)
		cmd->record.reason = oom_checked(reason);
}

void command_publish(struct command_object *cmd)
{
	struct command record = cmd->record;

	if (!cmd->is_recorded)
		return;
	record.doubt = cmd->doubt;
	if (record.state == STATE_UNFINISHED && !record.reason && cmd->issue_mode == ISSUE_DEFERRED)
		record.reason =
			"it was still waiting for a user event, or running, when the capture "
			"ended";
	/* A command that the driver refused is no launch, and has touched no memory. */
	if (record.state == STATE_FAILED && record.launch.number < 0) {
		record.kind = record.kind == COMMAND_LAUNCH ? COMMAND_OTHER : record.kind;
		record.argument_count = record.access_count = 0;
	}

	for (size_t i = 0; record.state == STATE_SKIPPED && i < record.access_count; i++)
		memory_mark_host_data(cmd->accesses[i].memory, cmd->accesses[i].region);

	struct record_ref *ref = record_ref_new(RECORD_COMMAND, &record);
	journal_publish(cmd->queue->object.ref);
	for (size_t i = 0; i < record.access_count; i++)
		journal_publish(cmd->accesses[i].memory->root->object.ref);
	for (size_t i = 0; i < cmd->dependency_count; i++)
		journal_publish(cmd->dependencies[i]);
	journal_publish(ref);
	if (cmd->draft)
		cmd->draft->superseded = true;
	record_ref_drop(cmd->draft);
	cmd->draft = ref;
}
