/* Maps a CPU's buffer in place, digests a GPU's image through a copy, and otherwise reads. */
#include "shim/snapshots/snapshot_reader.h"

#include "shim/call.h"
#include "shim/capture/session.h"
#include "shim/commands/host_pointers.h"
#include "shim/commands/reachable.h"
#include "shim/snapshots/device_read.h"

/* An image within these sizes is worth copying to a buffer, where the device can digest it. */
#define MIN_COPY MIB(2)
#define MAX_COPY MIB(512)

/* Kept between snapshots, so that its pages need not be faulted in again. */
static _Atomic(void *) spare_buffer;

void snapshot_reader_begin(struct snapshot_reader *reader, struct command_object *cmd, size_t index,
			   enum moment moment, const struct event_args *events)
{
	reader->cmd = cmd;
	reader->access = cmd->accesses[index];
	reader->events = (struct event_args){events->count, events->waits, NULL};
	reader->follows_pointers =
		moment == BEFORE && cmd->follows_pointers && cmd->issue_mode != ISSUE_DEFERRED;
	reader->is_result = moment == AFTER && cmd->record.kind == COMMAND_LAUNCH;
	reader->digest_cache = digest_cache_take(cmd, &reader->access);
	chunker_begin(&reader->chunker, !reader->is_result || !session_settings()->light,
		      reader->digest_cache ? reader->digest_cache->chunks : NULL);
}

struct content snapshot_reader_end(struct snapshot_reader *reader, cl_int status)
{
	struct content none = {0};

	if (status != CL_SUCCESS) {
		free(reader->digest_cache);
		return none;
	}

	struct content content = chunker_end(&reader->chunker);
	digest_cache_put(reader->cmd, &reader->access, reader->digest_cache);
	return content;
}

static void consume_bytes(struct snapshot_reader *reader, const void *data, size_t size)
{
	if (!reader->is_result && host_pointers_must_search(reader->cmd, &reader->access))
		host_pointers_search(reader->cmd, &reader->access, reader->chunker.builder.size,
				     (struct bytes){data, size});
	chunker_add(&reader->chunker, data, size);
	if (reader->follows_pointers)
		reachable_add_pointees(reader->cmd, data, size);
}

/*
 * On a CPU a mapping is the buffer itself, which saves a copy. Memory with CL_MEM_USE_HOST_PTR is
 * not mapped, since mapping it may write to the application's memory.
 */
static bool read_in_place(struct snapshot_reader *reader, struct region region)
{
	const struct memory_object *memory = reader->access.memory;
	cl_command_queue queue = reader->cmd->queue->object.handle;
	cl_event unmapped;

	if (!reader->cmd->queue->device->is_cpu || memory->record.kind != MEMORY_BUFFER ||
	    !memory->host_can_read || memory->root->record.address || region.width < LARGE_MEMORY ||
	    memory_is_mapped(memory))
		return false;

	void *data = driver()->clEnqueueMapBuffer(queue, memory->object.handle, CL_TRUE,
						  CL_MAP_READ, region.offset, region.width,
						  EVENT_ARGS(reader->events), NULL);
	if (!data)
		return false;
	consume_bytes(reader, data, region.width);
	if (driver()->clEnqueueUnmapMemObject(queue, memory->object.handle, data, 0, NULL,
					      &unmapped) == CL_SUCCESS) {
		driver()->clWaitForEvents(1, &unmapped);
		driver()->clReleaseEvent(unmapped);
	}
	return true;
}

static cl_int read_into(struct snapshot_reader *reader, const struct memory_object *memory,
			struct region region, void *data)
{
	cl_int status = device_read(reader->cmd, memory, region, data, CL_TRUE, reader->events);

	if (status == CL_SUCCESS)
		consume_bytes(reader, data, region_bytes(&region));
	return status;
}

static cl_int read_through_buffer(struct snapshot_reader *reader,
				  const struct memory_object *memory, struct region region,
				  void *buffer)
{
	cl_int status = buffer ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;

	for (uint64_t at = 0; at < region.width && status == CL_SUCCESS; at += READ_BUFFER_SIZE)
		status = read_into(
			reader, memory,
			region_range(region.offset + at, MIN(READ_BUFFER_SIZE, region.width - at)),
			buffer);
	return status;
}

static cl_int read_in_pieces(struct snapshot_reader *reader, const struct memory_object *memory,
			     struct region region)
{
	void *buffer = snapshot_resources_read_buffer(&reader->cmd->queue->resources);

	if (buffer)
		return read_through_buffer(reader, memory, region, buffer);
	buffer = atomic_exchange(&spare_buffer, NULL);
	buffer = buffer ? buffer : malloc(READ_BUFFER_SIZE);

	cl_int status = read_through_buffer(reader, memory, region, buffer);
	free(atomic_exchange(&spare_buffer, buffer));
	return status;
}

/*
 * How many chunks in a row need their bytes stored. The count stops at one read buffer, since later
 * chunks may repeat these.
 */
static uint64_t count_needed(const struct snapshot_reader *reader, const struct digest *digests,
			     uint64_t count)
{
	uint64_t needed = 0;

	while (needed < MIN(count, READ_BUFFER_SIZE / CHUNK_SIZE) &&
	       chunker_needs(&reader->chunker, digests[needed], needed))
		needed++;
	return needed;
}

/* The staging stands for the bytes of `memory` from `offset` on. */
static cl_int consume_staging(struct snapshot_reader *reader, const struct staging *staging,
			      const struct memory_object *memory, uint64_t offset)
{
	const struct digest *digests = staging->data;
	uint64_t count = staging->digest_count;
	cl_int status = CL_SUCCESS;

	for (uint64_t i = 0; i < count && status == CL_SUCCESS;) {
		uint64_t needed = reader->cmd->issue_mode == ISSUE_SYNCHRONOUS
					  ? count_needed(reader, digests + i, count - i)
					  : 0;

		if (needed)
			status = read_in_pieces(
				reader, memory,
				region_range(offset + i * CHUNK_SIZE, needed * CHUNK_SIZE));
		else
			chunker_add_digest(&reader->chunker, digests[i], CHUNK_SIZE);
		i += MAX(needed, 1);
	}
	if (status == CL_SUCCESS)
		consume_bytes(reader, digests + count, staging->size - count * sizeof *digests);
	return status;
}

cl_int snapshot_reader_from_staging(struct snapshot_reader *reader, const struct staging *staging)
{
	return consume_staging(reader, staging, reader->access.memory,
			       reader->access.region.offset);
}

/* Fills the staging with the digests of a copy's whole chunks, and then the bytes that are left. */
static cl_int digest_copy(const struct snapshot_reader *reader, struct region region,
			  const struct memory_object *copy, const struct staging *staging)
{
	struct queue_object *queue = reader->cmd->queue;
	struct digest *digests = staging->data;
	uint64_t covered = staging->digest_count * CHUNK_SIZE,
		 rest = region_bytes(&region) - covered;
	cl_event copied;
	cl_int status = device_copy_to_buffer(
		queue->object.handle, reader->access.memory, &region, copy->object.handle,
		(struct event_args){reader->events.count, reader->events.waits, &copied});

	if (status != CL_SUCCESS)
		return status;
	status = digester_run(&queue->resources.digester,
			      (struct digester_request){
				      .queue = queue->object.handle,
				      .buffer = copy->object.handle,
				      .chunk_count = staging->digest_count,
				      .digests = digests,
				      .blocking = CL_TRUE,
				      .wait_count = 1,
				      .waits = &copied,
			      });
	driver()->clReleaseEvent(copied);
	if (status != CL_SUCCESS || !rest)
		return status;
	return device_read(reader->cmd, copy, region_range(covered, rest),
			   digests + staging->digest_count, CL_TRUE, (struct event_args){0});
}

/*
 * Returns false, with nothing consumed, if a copy is not worth making or does not fit on the
 * device.
 */
static bool read_through_device_copy(struct snapshot_reader *reader, struct region region,
				     cl_int *status)
{
	const struct queue_object *queue = reader->cmd->queue;
	uint64_t size = region_bytes(&region);
	struct memory_object copy = {.record.kind = MEMORY_BUFFER, .host_can_read = true};
	struct staging staging;

	if (!queue->resources.has_digester || reader->follows_pointers || size < MIN_COPY ||
	    size > MAX_COPY || memory_is_mapped(reader->access.memory) ||
	    !staging_allocate(&staging, staging_shape(size, size / CHUNK_SIZE)))
		return false;
	copy.object.handle = driver()->clCreateBuffer(queue->context->object.handle,
						      CL_MEM_READ_WRITE, size, NULL, NULL);

	bool is_digested =
		copy.object.handle && digest_copy(reader, region, &copy, &staging) == CL_SUCCESS;
	if (is_digested)
		*status = consume_staging(reader, &staging, &copy, 0);
	if (copy.object.handle)
		driver()->clReleaseMemObject(copy.object.handle);
	staging_free(&staging);
	return is_digested;
}

cl_int snapshot_reader_from_device(struct snapshot_reader *reader, struct region region)
{
	const struct memory_object *memory = reader->access.memory;
	struct staging whole;
	cl_int status;

	if (memory->record.kind != MEMORY_IMAGE && region_bytes(&region) == region.width)
		return read_in_place(reader, region) ? CL_SUCCESS
						     : read_in_pieces(reader, memory, region);
	if (read_through_device_copy(reader, region, &status))
		return status;
	if (!staging_allocate(&whole, staging_shape(region_bytes(&region), 0)))
		return CL_OUT_OF_HOST_MEMORY;
	status = read_into(reader, memory, region, whole.data);
	staging_free(&whole);
	return status;
}
