/* Lays out a batch's stagings in pinned memory, where there is any, and queues the reads. */
#include "shim/snapshots/batched_read.h"

#include "shim/call.h"
#include "shim/capture/session.h"
#include "shim/commands/host_pointers.h"
#include "shim/snapshots/device_read.h"

/* Each staging starts at a cache line of its own. */
#define ALIGNMENT 64

static bool can_be_digested(const struct command_object *cmd, const struct tracked_access *access)
{
	const struct memory_object *memory = access->memory;

	return cmd->queue->resources.has_digester &&
	       (memory->root->record.address | access->region.offset) % DIGESTER_ALIGNMENT == 0;
}

static bool can_be_batched(const struct command_object *cmd, const struct tracked_access *access)
{
	return access->memory->record.kind == MEMORY_BUFFER && !access->host &&
	       !cmd->follows_pointers && !host_pointers_must_search(cmd, access) &&
	       region_bytes(&access->region) == access->region.width &&
	       (access->region.width < LARGE_MEMORY || can_be_digested(cmd, access));
}

static struct staging shape_for(const struct tracked_access *access)
{
	uint64_t size = access->region.width;

	return staging_shape(size, size < LARGE_MEMORY ? 0 : size / CHUNK_SIZE);
}

static size_t room_for(struct staging shape)
{
	return (shape.size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

bool batched_read_can_run_ahead(const struct command_object *cmd)
{
	const struct shim_settings *settings = session_settings();
	size_t total = 0;

	if (!settings->light || settings->sync || cmd->record.kind != COMMAND_LAUNCH ||
	    !cmd->takes_snapshots || !cmd->record.access_count || cmd->queue->out_of_order ||
	    !cmd->queue->resources.is_pinned)
		return false;
	for (size_t i = 0; i < cmd->record.access_count; i++) {
		const struct tracked_access *access = &cmd->accesses[i];

		if (!access->follows_launch || !can_be_batched(cmd, access))
			return false;
		total += room_for(shape_for(access));
	}
	/*
	 * The stagings must fit in pinned memory, which alone bounds how far the application gets
	 * ahead.
	 */
	return total <= PINNED_BLOCK_SIZE;
}

/*
 * The staging that an access needs, without memory yet. Its size is 0 if the access is not batched.
 */
static struct staging plan_staging(const struct command_object *cmd,
				   const struct tracked_access *access, enum moment moment)
{
	struct staging shape = shape_for(access);

	if (!access_needs_snapshot(access, moment) || !can_be_batched(cmd, access) ||
	    (shape.digest_count && !cmd->runs_ahead && memory_is_mapped(access->memory)))
		return (struct staging){0};
	return shape;
}

/* Returns the last access that has got a staging, or NULL. */
static struct tracked_access *assign_stagings(struct command_object *cmd, enum moment moment,
					      cl_int *status)
{
	struct tracked_access *last = NULL, *end = cmd->accesses + cmd->record.access_count;
	size_t total = 0;

	for (struct tracked_access *access = cmd->accesses; access < end; access++) {
		access->stagings[moment] = plan_staging(cmd, access, moment);
		total += room_for(access->stagings[moment]);
	}

	char *loan = total ? snapshot_resources_borrow(cmd, total) : NULL;
	for (struct tracked_access *access = cmd->accesses; total && access < end; access++) {
		struct staging *staging = &access->stagings[moment], shape = *staging;

		if (!shape.size)
			continue;
		if (loan) {
			staging->data = loan;
			loan += room_for(shape);
		} else if (!staging_allocate(staging, shape)) {
			*status = CL_OUT_OF_HOST_MEMORY;
		}
		last = access;
	}
	return last;
}

/*
 * Queues the digests of whole chunks, and a read of the rest. `events.event` and `blocking` apply
 * to the last of these commands.
 */
static cl_int enqueue_reads(struct command_object *cmd, const struct tracked_access *access,
			    const struct staging *staging, cl_bool blocking,
			    struct event_args events)
{
	struct digest *digests = staging->data;
	uint64_t covered = staging->digest_count * CHUNK_SIZE,
		 rest = access->region.width - covered;
	cl_int status = CL_SUCCESS;

	if (covered)
		status =
			digester_run(&cmd->queue->resources.digester,
				     (struct digester_request){
					     .queue = cmd->queue->object.handle,
					     .buffer = access->memory->object.handle,
					     .offset = access->region.offset,
					     .chunk_count = staging->digest_count,
					     .digests = digests,
					     .blocking = rest ? cmd->queue->out_of_order : blocking,
					     .wait_count = events.count,
					     .waits = events.waits,
					     .event = rest ? NULL : events.event,
				     });
	if (rest && status == CL_SUCCESS)
		status = device_read(cmd, access->memory,
				     region_range(access->region.offset + covered, rest),
				     digests + staging->digest_count, blocking, events);
	return status;
}

cl_int batched_read_enqueue(struct command_object *cmd, enum moment moment,
			    const struct event_args *events)
{
	cl_int status = CL_SUCCESS;
	const struct tracked_access *last = assign_stagings(cmd, moment, &status);
	cl_event event = NULL;

	if (!last)
		return status;
	for (struct tracked_access *access = cmd->accesses; access <= last && status == CL_SUCCESS;
	     access++) {
		/* On an in-order queue, the end of the last read implies that of the others. */
		bool blocking = cmd->queue->out_of_order || (access == last && !cmd->runs_ahead);
		struct event_args read_events = {events->count, events->waits, NULL};

		if (access == last && cmd->runs_ahead)
			read_events.event = &event;
		if (access->stagings[moment].size)
			status = enqueue_reads(cmd, access, &access->stagings[moment], blocking,
					       read_events);
	}
	if (event) {
		command_keep_event(cmd, event);
		cmd->last_read = event;
	}
	if (status == CL_SUCCESS)
		return status;

	/* The reads that were queued may still be writing to their stagings. */
	driver()->clFinish(cmd->queue->object.handle);
	for (struct tracked_access *access = cmd->accesses; access <= last; access++)
		staging_free(&access->stagings[moment]);
	return status;
}
