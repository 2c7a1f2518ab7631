#include "shim/snapshots/reading.h"

#include "shim/call.h"
#include "shim/capture/session.h"
#include "shim/commands/pointers.h"
#include "shim/snapshots/fetch.h"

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
	ledger_put(reading->op, &reading->target, reading->ledger,
		   reading->is_result ? content : none);
	return content;
}

static void take_in(struct reading *reading, const void *data, size_t size)
{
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

static cl_int read_into(struct reading *reading, struct region region, void *data)
{
	cl_int status =
		fetch(reading->op, reading->target.memory, region, data, CL_TRUE, reading->order);

	if (status == CL_SUCCESS)
		take_in(reading, data, region_bytes(&region));
	return status;
}

static cl_int read_through(struct reading *reading, struct region region, void *piece)
{
	cl_int status = piece ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;

	for (uint64_t at = 0; at < region.width && status == CL_SUCCESS; at += PIECE_SIZE)
		status = read_into(
			reading,
			region_range(region.offset + at, MIN(PIECE_SIZE, region.width - at)),
			piece);
	return status;
}

static cl_int read_in_pieces(struct reading *reading, struct region region)
{
	void *piece = workbench_piece(&reading->op->queue->bench);

	if (piece)
		return read_through(reading, region, piece);
	piece = atomic_exchange(&spare_piece, NULL);
	piece = piece ? piece : malloc(PIECE_SIZE);

	cl_int status = read_through(reading, region, piece);
	free(atomic_exchange(&spare_piece, piece));
	return status;
}

cl_int reading_fetch(struct reading *reading, struct region region)
{
	struct staging whole;

	if (reading->target.memory->record.kind != MEMORY_IMAGE &&
	    region_bytes(&region) == region.width)
		return read_in_place(reading, region) ? CL_SUCCESS
						      : read_in_pieces(reading, region);
	if (!staging_allocate(&whole, region_bytes(&region)))
		return CL_OUT_OF_HOST_MEMORY;

	cl_int status = read_into(reading, region, whole.data);
	staging_free(&whole);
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

cl_int reading_absorb(struct reading *reading, const struct staging *staging)
{
	const struct digest *digests = staging->data;
	uint64_t count = staging->digested;
	cl_int status = CL_SUCCESS;

	for (uint64_t i = 0; i < count && status == CL_SUCCESS;) {
		uint64_t needed = reading->op->manner == MANNER_SYNCHRONOUS
					  ? count_needed(reading, digests + i, count - i)
					  : 0;

		if (needed)
			status =
				read_in_pieces(reading, region_range(reading->target.region.offset +
									     i * CHUNK_SIZE,
								     needed * CHUNK_SIZE));
		else
			intake_add_digest(&reading->intake, digests[i], CHUNK_SIZE);
		i += MAX(needed, 1);
	}
	if (status == CL_SUCCESS)
		take_in(reading, digests + count, staging->size - count * sizeof *digests);
	return status;
}
