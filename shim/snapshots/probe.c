#include "shim/snapshots/probe.h"

#include "shim/call.h"
#include "shim/capture/session.h"
#include "shim/commands/host_pointers.h"
#include "shim/snapshots/fetch.h"

/* Each probe starts at a cache line of its own. */
#define ALIGNMENT 64

static bool can_be_digested(const struct operation *op, const struct target *target)
{
	const struct memory_object *memory = target->memory;

	return op->queue->bench.has_digester &&
	       (memory->root->record.address | target->region.offset) % DIGESTER_ALIGNMENT == 0;
}

static bool can_be_probed(const struct operation *op, const struct target *target)
{
	return target->memory->record.kind == MEMORY_BUFFER && !target->host &&
	       !op->follows_pointers && !host_pointers_are_sought(op, target) &&
	       region_bytes(&target->region) == target->region.width &&
	       (target->region.width < LARGE_MEMORY || can_be_digested(op, target));
}

static struct staging shape_for(const struct target *target)
{
	uint64_t size = target->region.width;

	return staging_shape(size, size < LARGE_MEMORY ? 0 : size / CHUNK_SIZE);
}

static size_t room_for(struct staging shape)
{
	return (shape.size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

bool probes_can_run_ahead(const struct operation *op)
{
	const struct settings *settings = session_settings();
	size_t total = 0;

	if (!settings->light || settings->sync || op->record.kind != COMMAND_LAUNCH ||
	    !op->snapshots || !op->record.access_count || op->queue->out_of_order ||
	    !op->queue->bench.is_pinned)
		return false;
	for (size_t i = 0; i < op->record.access_count; i++) {
		const struct target *target = &op->targets[i];

		if (!target->follows_launch || !can_be_probed(op, target))
			return false;
		total += room_for(shape_for(target));
	}
	/* Only the trays bound how far the application gets ahead. */
	return total <= TRAY_SIZE;
}

/* The size is 0 for a target that gets no probe. */
static struct staging plan(const struct operation *op, const struct target *target,
			   enum moment moment)
{
	struct staging shape = shape_for(target);

	if (!target_is_due(target, moment) || !can_be_probed(op, target) ||
	    (shape.digested && !op->runs_ahead && memory_is_mapped(target->memory)))
		return (struct staging){0};
	return shape;
}

/* Returns the last target that has got a staging, or NULL. */
static struct target *place(struct operation *op, enum moment moment, cl_int *status)
{
	struct target *last = NULL, *end = op->targets + op->record.access_count;
	size_t total = 0;

	for (struct target *target = op->targets; target < end; target++) {
		target->stagings[moment] = plan(op, target, moment);
		total += room_for(target->stagings[moment]);
	}

	char *loan = total ? workbench_borrow(op, total) : NULL;
	for (struct target *target = op->targets; total && target < end; target++) {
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

/* `order.event` and `blocking` are for the last of its commands. */
static cl_int send(struct operation *op, const struct target *target, const struct staging *staging,
		   cl_bool blocking, struct order order)
{
	struct digest *digests = staging->data;
	uint64_t covered = staging->digested * CHUNK_SIZE, rest = target->region.width - covered;
	cl_int status = CL_SUCCESS;

	if (covered)
		status = digester_run(&op->queue->bench.digester,
				      (struct digester_request){
					      .queue = op->queue->object.handle,
					      .buffer = target->memory->object.handle,
					      .offset = target->region.offset,
					      .chunk_count = staging->digested,
					      .digests = digests,
					      .blocking = rest ? op->queue->out_of_order : blocking,
					      .wait_count = order.count,
					      .waits = order.waits,
					      .event = rest ? NULL : order.event,
				      });
	if (rest && status == CL_SUCCESS)
		status = fetch(op, target->memory,
			       region_range(target->region.offset + covered, rest),
			       digests + staging->digested, blocking, order);
	return status;
}

cl_int probes_queue(struct operation *op, enum moment moment, const struct order *order)
{
	cl_int status = CL_SUCCESS;
	const struct target *last = place(op, moment, &status);
	cl_event event = NULL;

	if (!last)
		return status;
	for (struct target *target = op->targets; target <= last && status == CL_SUCCESS; target++)
		if (target->stagings[moment].size)
			status = send(
				op, target, &target->stagings[moment],
				op->queue->out_of_order || (target == last && !op->runs_ahead),
				(struct order){order->count, order->waits,
					       target == last && op->runs_ahead ? &event : NULL});
	if (event) {
		operation_keep_event(op, event);
		op->last_read = event;
	}
	if (status == CL_SUCCESS)
		return status;

	/* The earlier ones may still be writing to their stagings. */
	driver()->clFinish(op->queue->object.handle);
	for (struct target *target = op->targets; target <= last; target++)
		staging_free(&target->stagings[moment]);
	return status;
}
