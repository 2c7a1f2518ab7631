/* Goes through a command's accesses, and puts the content of each snapshot in its record. */
#include "shim/snapshots/snapshot.h"

#include "lib/driver/status.h"
#include "shim/commands/completion.h"
#include "shim/commands/pending.h"
#include "shim/commands/reachable.h"
#include "shim/snapshots/batched_read.h"
#include "shim/snapshots/device_read.h"
#include "shim/snapshots/snapshot_reader.h"

static struct region region_kept(const struct tracked_access *access)
{
	if (access->keep == KEEP_PIXEL)
		return region_range(access->region.offset, access->memory->record.image.pixel_size);
	return access->region;
}

static struct content *content_for(struct command_object *cmd, size_t index, enum moment moment)
{
	struct access *access = &cmd->record.accesses[index];

	return moment == BEFORE && cmd->accesses[index].keep == KEEP_BOTH ? &access->before
									  : &access->after;
}

void snapshots_give_up(struct command_object *cmd, cl_int status)
{
	command_skip(cmd,
		     status == CL_OUT_OF_HOST_MEMORY
			     ? "there was no room to hold its memory for recording"
			     : arena_printf(&cmd->object.arena, "its memory could not be read: %s",
					    status_describe(status).text));
}

/* Reads from the access's staging if that has been filled, and otherwise from the device. */
static void read_access(struct command_object *cmd, size_t index, enum moment moment,
			const struct event_args *events)
{
	struct snapshot_reader reader;

	snapshot_reader_begin(&reader, cmd, index, moment, events);

	const struct staging *staging = &reader.access.stagings[moment];
	cl_int status = staging->data
				? snapshot_reader_from_staging(&reader, staging)
				: snapshot_reader_from_device(&reader, region_kept(&reader.access));
	*content_for(cmd, index, moment) = snapshot_reader_end(&reader, status);
	if (status != CL_SUCCESS)
		snapshots_give_up(cmd, status);
}

static void take_from_host(struct command_object *cmd, size_t index)
{
	const struct tracked_access *access = &cmd->accesses[index];

	cmd->record.accesses[index].after = chunker_store_host_region(
		access->host, region_range(0, region_bytes(&access->region)));
}

void snapshots_prepare(struct command_object *cmd)
{
	for (size_t i = 0; i < cmd->record.access_count && cmd->takes_snapshots; i++)
		for (enum moment moment = BEFORE; moment <= AFTER; moment++)
			if (access_needs_snapshot(&cmd->accesses[i], moment) &&
			    !cmd->accesses[i].host)
				snapshot_resources_prepare(cmd->queue,
							   region_bytes(&cmd->accesses[i].region));
}

/* If the batched reads fail, snapshots_take() reads in the plain way, and reports any failure. */
void snapshots_prefetch(struct command_object *cmd, enum moment moment,
			const struct event_args *events)
{
	if (cmd->takes_snapshots)
		batched_read_enqueue(cmd, moment, events);
}

void snapshots_take(struct command_object *cmd, enum moment moment, const struct event_args *events)
{
	for (size_t i = 0; i < cmd->record.access_count && cmd->takes_snapshots; i++) {
		if (!access_needs_snapshot(&cmd->accesses[i], moment))
			continue;
		if (cmd->accesses[i].host)
			take_from_host(cmd, i);
		else
			read_access(cmd, i, moment, events);
	}
	for (size_t i = 0; i < cmd->record.access_count; i++)
		staging_free(&cmd->accesses[i].stagings[moment]);
}

static cl_int enqueue_read(struct command_object *cmd, struct tracked_access *access,
			   struct staging *staging, struct event_args events)
{
	struct region region = region_kept(access);
	size_t size = region_bytes(&region);
	cl_event read;

	if (staging_exceeds_budget(size))
		completion_make_room();
	if (!staging_allocate(staging, staging_shape(size, 0)))
		return CL_OUT_OF_HOST_MEMORY;
	events.event = &read;

	cl_int status = device_read(cmd, access->memory, region, staging->data, CL_FALSE, events);
	if (status != CL_SUCCESS) {
		staging_free(staging);
		return status;
	}
	command_keep_event(cmd, read);
	cmd->last_read = read;
	return CL_SUCCESS;
}

static void enqueue_batched(struct command_object *cmd, enum moment moment,
			    const struct event_args *events)
{
	cl_int status = batched_read_enqueue(cmd, moment, events);

	if (status != CL_SUCCESS) {
		snapshots_give_up(cmd, status);
		cmd->last_read = NULL;
	}
}

void snapshots_enqueue(struct command_object *cmd, enum moment moment,
		       const struct event_args *events)
{
	struct event_args next = *events;

	if (cmd->runs_ahead && cmd->takes_snapshots) {
		enqueue_batched(cmd, moment, events);
		return;
	}

	if (moment == BEFORE && cmd->follows_pointers)
		reachable_assume_all(cmd);
	for (size_t i = 0; i < cmd->record.access_count && cmd->takes_snapshots; i++) {
		struct tracked_access *access = &cmd->accesses[i];

		if (!access_needs_snapshot(access, moment))
			continue;
		if (moment == AFTER && cmd->record.blocking && access->host) {
			take_from_host(cmd, i);
			continue;
		}

		cl_int status = enqueue_read(cmd, access, &access->stagings[moment], next);
		if (status != CL_SUCCESS)
			snapshots_give_up(cmd, status);
		else
			next = (struct event_args){1, &cmd->last_read, NULL};
	}
	/* With no read behind it, the command itself is the last to touch the memory. */
	if (moment == AFTER && next.waits == events->waits)
		cmd->last_read = NULL;
}

/*
 * The digest caches must get the results of launches that run ahead in the order of the launches.
 */
static void finish_previous_launch(struct command_object *cmd, size_t index)
{
	HELD struct command_object *earlier = pending_find(cmd->accesses[index].previous_launch);

	if (earlier)
		completion_wait_and_finish(earlier);
}

void snapshots_store(struct command_object *cmd)
{
	if (cmd->takes_snapshots)
		reachable_drop_unreached(cmd);
	for (size_t i = 0; i < cmd->record.access_count; i++) {
		if (cmd->runs_ahead && cmd->takes_snapshots)
			finish_previous_launch(cmd, i);
		for (enum moment moment = BEFORE; moment <= AFTER; moment++) {
			if (cmd->accesses[i].stagings[moment].data && cmd->takes_snapshots)
				read_access(cmd, i, moment, &(struct event_args){0});
			staging_free(&cmd->accesses[i].stagings[moment]);
		}
	}
}
