#include "shim/snapshots/snapshot.h"

#include "driver/status.h"
#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/commands/landing.h"
#include "shim/commands/pointers.h"
#include "shim/snapshots/fetch.h"

/* A multiple of CHUNK_SIZE. */
#define PIECE_SIZE MIB(4)
/* Below this, a copy is cheaper than mapping and unmapping. */
#define WORTH_MAPPING KIB(256)

/* A snapshot being read, piece by piece. */
struct reading {
	struct operation *op;
	struct memory_object *memory;
	struct order order;
	bool scans;
	struct content_builder builder;
};

/* Kept between snapshots, so that its pages need not be faulted in again. */
static _Atomic(void *) spare_piece;

static bool is_due(const struct target *target, enum moment moment)
{
	if (moment == BEFORE)
		return target->keep == KEEP_BOTH || target->keep == KEEP_FOUND;
	return target->keep == KEEP_BOTH || target->keep == KEEP_RESULT ||
	       target->keep == KEEP_PIXEL;
}

static struct region region_kept(const struct target *target)
{
	if (target->keep == KEEP_PIXEL)
		return region_range(target->region.offset, target->memory->record.image.pixel_size);
	return target->region;
}

static struct content *content_for(struct operation *op, size_t index, enum moment moment)
{
	struct access *access = &op->record.accesses[index];

	return moment == BEFORE && op->targets[index].keep == KEEP_BOTH ? &access->before
									: &access->after;
}

void snapshots_give_up(struct operation *op, cl_int status)
{
	operation_skip(op,
		       status == CL_OUT_OF_HOST_MEMORY
			       ? "there was no room to hold its memory for recording"
			       : arena_printf(&op->object.arena, "its memory could not be read: %s",
					      status_describe(status).text));
}

static void take_in(struct reading *reading, const void *data, size_t size)
{
	content_add(&reading->builder, data, size);
	if (reading->scans)
		pointers_follow(reading->op, data, size);
}

/*
 * On a CPU a mapping is the buffer itself. Not so with CL_MEM_USE_HOST_PTR, where mapping may write
 * to the application's memory.
 */
static bool read_in_place(struct reading *reading, struct region region)
{
	const struct memory_object *memory = reading->memory;
	cl_command_queue queue = reading->op->queue->object.handle;
	cl_event unmapped;

	if (!reading->op->queue->device->is_cpu || memory->record.kind != MEMORY_BUFFER ||
	    !memory->host_can_read || memory->root->record.address || region.width < WORTH_MAPPING)
		return false;
	tracking_lock();
	bool is_mapped = memory->mappings || memory->root->mappings;
	tracking_unlock();

	void *data = is_mapped ? NULL
			       : driver()->clEnqueueMapBuffer(
					 queue, memory->object.handle, CL_TRUE, CL_MAP_READ,
					 region.offset, region.width, ORDER(reading->order), NULL);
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
	cl_int status = fetch(reading->op, reading->memory, region, data, CL_TRUE, reading->order);

	if (status == CL_SUCCESS)
		take_in(reading, data, region_bytes(&region));
	return status;
}

static cl_int read_in_pieces(struct reading *reading, struct region region)
{
	void *piece = atomic_exchange(&spare_piece, NULL);
	cl_int status = CL_SUCCESS;

	if (!piece && !(piece = malloc(PIECE_SIZE)))
		return CL_OUT_OF_HOST_MEMORY;
	for (uint64_t at = 0; at < region.width && status == CL_SUCCESS; at += PIECE_SIZE)
		status = read_into(
			reading,
			region_range(region.offset + at, MIN(PIECE_SIZE, region.width - at)),
			piece);
	free(atomic_exchange(&spare_piece, piece));
	return status;
}

static cl_int read_region(struct reading *reading, struct region region)
{
	struct staging whole;

	if (reading->memory->record.kind != MEMORY_IMAGE && region_bytes(&region) == region.width)
		return read_in_place(reading, region) ? CL_SUCCESS
						      : read_in_pieces(reading, region);
	if (!staging_allocate(&whole, region_bytes(&region)))
		return CL_OUT_OF_HOST_MEMORY;

	cl_int status = read_into(reading, region, whole.data);
	staging_free(&whole);
	return status;
}

static void take_target(struct operation *op, size_t index, enum moment moment,
			const struct order *order)
{
	const struct target *target = &op->targets[index];
	struct reading reading;

	if (target->host) {
		*content_for(op, index, moment) = content_of(
			target->host, region_bytes(&target->region), journal_chunk, NULL);
		return;
	}
	reading.op = op;
	reading.memory = target->memory;
	reading.order = (struct order){order->count, order->waits, NULL};
	reading.scans = moment == BEFORE && op->follows_pointers;
	content_begin(&reading.builder, journal_chunk, NULL);

	/* Scanning adds targets, and so may move them. */
	cl_int status = read_region(&reading, region_kept(target));
	if (status == CL_SUCCESS)
		*content_for(op, index, moment) = content_end(&reading.builder);
	else
		snapshots_give_up(op, status);
}

void snapshots_take(struct operation *op, enum moment moment, const struct order *order)
{
	for (size_t i = 0; i < op->record.access_count && op->snapshots; i++)
		if (is_due(&op->targets[i], moment))
			take_target(op, i, moment, order);
}

static cl_int queue_target(struct operation *op, struct target *target, struct staging *staging,
			   struct order order)
{
	struct region region = region_kept(target);
	size_t size = region_bytes(&region);
	cl_event read;

	if (staging_is_tight(size))
		landing_drain(NULL);
	if (!staging_allocate(staging, size))
		return CL_OUT_OF_HOST_MEMORY;
	order.event = &read;

	cl_int status = fetch(op, target->memory, region, staging->data, CL_FALSE, order);
	if (status != CL_SUCCESS) {
		staging_free(staging);
		return status;
	}
	operation_keep_event(op, read);
	op->last_read = read;
	return CL_SUCCESS;
}

void snapshots_queue(struct operation *op, enum moment moment, const struct order *order)
{
	struct order next = *order;

	if (moment == BEFORE && op->follows_pointers)
		pointers_assume_all(op);
	for (size_t i = 0; i < op->record.access_count && op->snapshots; i++) {
		struct target *target = &op->targets[i];

		if (!is_due(target, moment))
			continue;
		if (moment == AFTER && op->record.blocking && target->host) {
			take_target(op, i, moment, order);
			continue;
		}

		cl_int status = queue_target(
			op, target, moment == BEFORE ? &target->before : &target->after, next);
		if (status != CL_SUCCESS)
			snapshots_give_up(op, status);
		else
			next = (struct order){1, &op->last_read, NULL};
	}
	/* With no read behind it, the command itself is the last to touch the memory. */
	if (moment == AFTER && next.waits == order->waits)
		op->last_read = NULL;
}

void snapshots_land(struct operation *op)
{
	if (op->snapshots)
		pointers_drop_unreached(op);
	for (size_t i = 0; i < op->record.access_count; i++) {
		for (enum moment moment = BEFORE; moment <= AFTER; moment++) {
			struct target *target = &op->targets[i];
			struct staging *staging =
				moment == BEFORE ? &target->before : &target->after;

			if (staging->data && op->snapshots)
				*content_for(op, i, moment) = content_of(
					staging->data, staging->size, journal_chunk, NULL);
			staging_free(staging);
		}
	}
}

struct content snapshot_of_host(const void *host, struct region region)
{
	const char *start = (const char *)host + region.offset;
	uint64_t size = region_bytes(&region);
	struct content_builder builder;
	size_t used = 0;

	if (region_end(&region) - region.offset == size)
		return content_of(start, size, journal_chunk, NULL);

	char *chunk = checked(malloc(CHUNK_SIZE));
	if (!chunk)
		return (struct content){0};
	content_begin(&builder, journal_chunk, NULL);
	for (uint64_t at = 0; at < size;) {
		uint64_t row = at / region.width, column = at % region.width;
		size_t length = MIN(region.width - column, CHUNK_SIZE - used);

		memcpy(chunk + used,
		       start + row / region.height * region.slice_pitch +
			       row % region.height * region.row_pitch + column,
		       length);
		at += length;
		used += length;
		if (used == CHUNK_SIZE || at == size) {
			content_add(&builder, chunk, used);
			used = 0;
		}
	}
	free(chunk);
	return content_end(&builder);
}
