#include "shim/snapshots/reading.h"

#include "shim/call.h"
#include "shim/capture/session.h"
#include "shim/commands/host_pointers.h"
#include "shim/commands/pointers.h"
#include "shim/snapshots/fetch.h"

/* An image of such a size is worth copying to a buffer, where the device can digest it. */
#define LEAST_COPY MIB(2)
#define LARGEST_COPY MIB(512)

/* Kept between snapshots, so that its pages need not be faulted in again. */
static _Atomic(void *) spare_piece;

void reading_begin(struct reading *reading, struct operation *op, size_t index, enum moment moment,
		   const struct order *order)
{
	reading->op = op;
	reading->target = op->targets[index];
	reading->order = (struct order){order->count, order->waits, NULL};
	reading->scans = moment == BEFORE && op->follows_pointers && op->manner != MANNER_DEFERRED;
	reading->is_result = moment == AFTER && op->record.kind == COMMAND_LAUNCH;
	reading->ledger = ledger_take(op, &reading->target);
	intake_begin(&reading->intake, !reading->is_result || !session_settings()->light,
		     reading->ledger ? reading->ledger->chunks : NULL);
}

struct content reading_end(struct reading *reading, cl_int status)
{
	struct content none = {0};

	if (status != CL_SUCCESS) {
		free(reading->ledger);
		return none;
	}

	struct content content = intake_end(&reading->intake);
	ledger_put(reading->op, &reading->target, reading->ledger);
	return content;
}

static void take_in(struct reading *reading, const void *data, size_t size)
{
	if (!reading->is_result && host_pointers_are_sought(reading->op, &reading->target))
		host_pointers_seek(reading->op, &reading->target, reading->intake.builder.size,
				   (struct bytes){data, size});
	intake_add(&reading->intake, data, size);
	if (reading->scans)
		pointers_follow(reading->op, data, size);
}

/*
 * On a CPU a mapping is the buffer itself. Not so with CL_MEM_USE_HOST_PTR, where mapping may write
 * to the application's memory.
 */
static bool read_in_place(struct reading *reading, struct region region)
{
	const struct memory_object *memory = reading->target.memory;
	cl_command_queue queue = reading->op->queue->object.handle;
	cl_event unmapped;

	if (!reading->op->queue->device->is_cpu || memory->record.kind != MEMORY_BUFFER ||
	    !memory->host_can_read || memory->root->record.address || region.width < LARGE_MEMORY ||
	    memory_is_mapped(memory))
		return false;

	void *data = driver()->clEnqueueMapBuffer(queue, memory->object.handle, CL_TRUE,
						  CL_MAP_READ, region.offset, region.width,
						  ORDER(reading->order), NULL);
	if (!data)
		return false;
	take_in(reading, data, region.width);
	if (driver()->clEnqueueUnmapMemObject(queue, memory->object.handle, data, 0, NULL,
					      &unmapped) == CL_SUCCESS) {
		driver()->clWaitForEvents(1, &unmapped);
		driver()->clReleaseEvent(unmapped);
	}
	return true;
}

static cl_int read_into(struct reading *reading, const struct memory_object *memory,
			struct region region, void *data)
{
	cl_int status = fetch(reading->op, memory, region, data, CL_TRUE, reading->order);

	if (status == CL_SUCCESS)
		take_in(reading, data, region_bytes(&region));
	return status;
}

static cl_int read_through(struct reading *reading, const struct memory_object *memory,
			   struct region region, void *piece)
{
	cl_int status = piece ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;

	for (uint64_t at = 0; at < region.width && status == CL_SUCCESS; at += PIECE_SIZE)
		status = read_into(
			reading, memory,
			region_range(region.offset + at, MIN(PIECE_SIZE, region.width - at)),
			piece);
	return status;
}

static cl_int read_in_pieces(struct reading *reading, const struct memory_object *memory,
			     struct region region)
{
	void *piece = workbench_piece(&reading->op->queue->bench);

	if (piece)
		return read_through(reading, memory, region, piece);
	piece = atomic_exchange(&spare_piece, NULL);
	piece = piece ? piece : malloc(PIECE_SIZE);

	cl_int status = read_through(reading, memory, region, piece);
	free(atomic_exchange(&spare_piece, piece));
	return status;
}

/* No more than a piece, since the rest may be repeats of these. */
static uint64_t count_needed(const struct reading *reading, const struct digest *digests,
			     uint64_t count)
{
	uint64_t needed = 0;

	while (needed < MIN(count, PIECE_SIZE / CHUNK_SIZE) &&
	       intake_needs(&reading->intake, digests[needed], needed))
		needed++;
	return needed;
}

/* The staging stands for the bytes of `memory` from `offset` on. */
static cl_int absorb(struct reading *reading, const struct staging *staging,
		     const struct memory_object *memory, uint64_t offset)
{
	const struct digest *digests = staging->data;
	uint64_t count = staging->digested;
	cl_int status = CL_SUCCESS;

	for (uint64_t i = 0; i < count && status == CL_SUCCESS;) {
		uint64_t needed = reading->op->manner == MANNER_SYNCHRONOUS
					  ? count_needed(reading, digests + i, count - i)
					  : 0;

		if (needed)
			status = read_in_pieces(
				reading, memory,
				region_range(offset + i * CHUNK_SIZE, needed * CHUNK_SIZE));
		else
			intake_add_digest(&reading->intake, digests[i], CHUNK_SIZE);
		i += MAX(needed, 1);
	}
	if (status == CL_SUCCESS)
		take_in(reading, digests + count, staging->size - count * sizeof *digests);
	return status;
}

cl_int reading_absorb(struct reading *reading, const struct staging *staging)
{
	return absorb(reading, staging, reading->target.memory, reading->target.region.offset);
}

/* Fills the staging with the digests of a copy's whole chunks, and then the bytes that are left. */
static cl_int probe_copy(const struct reading *reading, struct region region,
			 const struct memory_object *copy, const struct staging *staging)
{
	struct queue_object *queue = reading->op->queue;
	struct digest *digests = staging->data;
	uint64_t covered = staging->digested * CHUNK_SIZE, rest = region_bytes(&region) - covered;
	cl_event copied;
	cl_int status = fetch_to_buffer(
		queue->object.handle, reading->target.memory, &region, copy->object.handle,
		(struct order){reading->order.count, reading->order.waits, &copied});

	if (status != CL_SUCCESS)
		return status;
	status = digester_run(&queue->bench.digester, (struct digester_request){
							      .queue = queue->object.handle,
							      .buffer = copy->object.handle,
							      .chunk_count = staging->digested,
							      .digests = digests,
							      .blocking = CL_TRUE,
							      .wait_count = 1,
							      .waits = &copied,
						      });
	driver()->clReleaseEvent(copied);
	if (status != CL_SUCCESS || !rest)
		return status;
	return fetch(reading->op, copy, region_range(covered, rest), digests + staging->digested,
		     CL_TRUE, (struct order){0});
}

/* False, with nothing taken in, if that is not worth it or the device has no room for it. */
static bool read_by_way_of_copy(struct reading *reading, struct region region, cl_int *status)
{
	const struct queue_object *queue = reading->op->queue;
	uint64_t size = region_bytes(&region);
	struct memory_object copy = {.record.kind = MEMORY_BUFFER, .host_can_read = true};
	struct staging staging;

	if (!queue->bench.has_digester || reading->scans || size < LEAST_COPY ||
	    size > LARGEST_COPY || memory_is_mapped(reading->target.memory) ||
	    !staging_allocate(&staging, staging_shape(size, size / CHUNK_SIZE)))
		return false;
	copy.object.handle = driver()->clCreateBuffer(queue->context->object.handle,
						      CL_MEM_READ_WRITE, size, NULL, NULL);

	bool is_probed =
		copy.object.handle && probe_copy(reading, region, &copy, &staging) == CL_SUCCESS;
	if (is_probed)
		*status = absorb(reading, &staging, &copy, 0);
	if (copy.object.handle)
		driver()->clReleaseMemObject(copy.object.handle);
	staging_free(&staging);
	return is_probed;
}

cl_int reading_fetch(struct reading *reading, struct region region)
{
	const struct memory_object *memory = reading->target.memory;
	struct staging whole;
	cl_int status;

	if (memory->record.kind != MEMORY_IMAGE && region_bytes(&region) == region.width)
		return read_in_place(reading, region) ? CL_SUCCESS
						      : read_in_pieces(reading, memory, region);
	if (read_by_way_of_copy(reading, region, &status))
		return status;
	if (!staging_allocate(&whole, staging_shape(region_bytes(&region), 0)))
		return CL_OUT_OF_HOST_MEMORY;
	status = read_into(reading, memory, region, whole.data);
	staging_free(&whole);
	return status;
}
