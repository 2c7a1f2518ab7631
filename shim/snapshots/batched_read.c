#include "shim/snapshots/batched_read.h"

#include "shim/call.h"
#include "shim/capture/session.h"
#include "shim/commands/host_pointers.h"
#include "shim/snapshots/device_read.h"

/* Each probe starts at a cache line of its own. */
#define ALIGNMENT 64

static bool can_be_digested(const struct command_object *cmd, const struct tracked_access *target)
{
	const struct memory_object *memory = target->memory;

	return cmd->queue->resources.has_digester &&
	       (memory->root->record.address | target->region.offset) % DIGESTER_ALIGNMENT == 0;
}

static bool can_be_batched(const struct command_object *cmd, const struct tracked_access *target)
{
	return target->memory->record.kind == MEMORY_BUFFER && !target->host &&
	       !cmd->follows_pointers && !host_pointers_must_search(cmd, target) &&
	       region_bytes(&target->region) == target->region.width &&
	       (target->region.width < LARGE_MEMORY || can_be_digested(cmd, target));
}

static struct staging shape_for(const struct tracked_access *target)
{
	uint64_t size = target->region.width;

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
		const struct tracked_access *target = &cmd->targets[i];

		if (!target->follows_launch || !can_be_batched(cmd, target))
			return false;
		total += room_for(shape_for(target));
	}
	/* Only the trays bound how far the application gets ahead. */
	return total <= PINNED_BLOCK_SIZE;
}

/* The size is 0 for a target that gets no probe. */
static struct staging plan_staging(const struct command_object *cmd,
				   const struct tracked_access *target, enum moment moment)
{
	struct staging shape = shape_for(target);

	if (!access_needs_snapshot(target, moment) || !can_be_batched(cmd, target) ||
	    (shape.digest_count && !cmd->runs_ahead && memory_is_mapped(target->memory)))
		return (struct staging){0};
	return shape;
}

/* Returns the last target that has got a staging, or NULL. */
static struct tracked_access *assign_stagings(struct command_object *cmd, enum moment moment,
					      cl_int *status)
{
	struct tracked_access *last = NULL, *end = cmd->targets + cmd->record.access_count;
	size_t total = 0;

	for (struct tracked_access *target = cmd->targets; target < end; target++) {
		target->stagings[moment] = plan_staging(cmd, target, moment);
		total += room_for(target->stagings[moment]);
	}

	char *loan = total ? snapshot_resources_borrow(cmd, total) : NULL;
	for (struct tracked_access *target = cmd->targets; total && target < end; target++) {
		struct staging *staging = &target->stagings[moment], shape = *staging;

		if (!shape.size)
			continue;
		if (loan) {
			staging->data = loan;
			loan += room_for(shape);
		} else if (!staging_allocate(staging, shape)) {
			*status = CL_OUT_OF_HOST_MEMORY;
		}
		last = target;
	}
	return last;
}

/* `events.event` and `blocking` are for the last of its commands. */
static cl_int enqueue_reads(struct command_object *cmd, const struct tracked_access *target,
			    const struct staging *staging, cl_bool blocking,
			    struct event_args events)
{
	struct digest *digests = staging->data;
	uint64_t covered = staging->digest_count * CHUNK_SIZE,
		 rest = target->region.width - covered;
	cl_int status = CL_SUCCESS;

	if (covered)
		status =
			digester_run(&cmd->queue->resources.digester,
				     (struct digester_request){
					     .queue = cmd->queue->object.handle,
					     .buffer = target->memory->object.handle,
					     .offset = target->region.offset,
					     .chunk_count = staging->digest_count,
					     .digests = digests,
					     .blocking = rest ? cmd->queue->out_of_order : blocking,
					     .wait_count = events.count,
					     .waits = events.waits,
					     .event = rest ? NULL : events.event,
				     });
	if (rest && status == CL_SUCCESS)
		status = device_read(cmd, target->memory,
				     region_range(target->region.offset + covered, rest),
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
	for (struct tracked_access *target = cmd->targets; target <= last && status == CL_SUCCESS;
	     target++)
		if (target->stagings[moment].size)
			status = enqueue_reads(
				cmd, target, &target->stagings[moment],
				cmd->queue->out_of_order || (target == last && !cmd->runs_ahead),
				(struct event_args){events->count, events->waits,
						    target == last && cmd->runs_ahead ? &event
										      : NULL});
	if (event) {
		command_keep_event(cmd, event);
		cmd->last_read = event;
	}
	if (status == CL_SUCCESS)
		return status;

	/* The earlier ones may still be writing to their stagings. */
	driver()->clFinish(cmd->queue->object.handle);
	for (struct tracked_access *target = cmd->targets; target <= last; target++)
		staging_free(&target->stagings[moment]);
	return status;
}
