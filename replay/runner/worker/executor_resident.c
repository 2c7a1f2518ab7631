#include "replay/runner/worker/executor_resident.h"

#include "lib/program/quirks.h"
#include "lib/util/hash.h"
#include "replay/runner/worker/executor.h"

#define MAX_RESIDENTS 1024
/* For buffers other than the current job's. A quarter of the device's memory is a limit too. */
#define MAX_RESIDENT_BYTES GIB(4)
#define PINNED_SIZE MIB(1)
/* Below this, reading a buffer is faster than hashing it on the device. */
#define MIN_SIZE_TO_DIGEST MIB(1)
/* Building the digest kernel does not pay before this much has had to be read. */
#define FETCHED_BEFORE_DIGESTING MIB(64)

#define NEVER UINT64_MAX

struct resident {
	struct block_name name;
	cl_mem object;
	/* The epoch in which `chunks` were last valid, or NEVER. */
	uint64_t epoch;
	/*
	 * During a fetch: the pinned memory that receives the bytes, or NULL for the staging
	 * buffer; and how many chunks the device has hashed.
	 */
	char *pinned;
	size_t chunks_digested;
	UT_hash_handle hh;
	struct digest chunks[];
};

static struct resident *find_resident(const struct residents *residents, const struct block *block)
{
	struct resident *resident;

	HASH_FIND(hh, residents->all, &block->name, sizeof block->name, resident);
	return resident;
}

bool block_is_resident(const struct executor *executor, const struct launch_job *job,
		       const struct block *block)
{
	return job->is_tracked && !job->has_pointers && block->kind == BLOCK_BUFFER &&
	       !executor_works_in_place(executor);
}

/*
 * Releases the least recently used buffers until `budget` bytes are left, but not the last
 * `spared`.
 */
static void evict(struct executor *executor, size_t spared, uint64_t budget)
{
	struct residents *residents = &executor->residents;

	for (size_t count = HASH_COUNT(residents->all);
	     count > spared && (residents->bytes > budget || count > MAX_RESIDENTS); count--) {
		struct resident *oldest = residents->all;

		/* The table is not empty, and its head moves on. */
		/* NOLINTNEXTLINE(clang-analyzer-*) */
		HASH_DEL(residents->all, oldest);
		residents->bytes -= oldest->name.size;
		executor->cl->clReleaseMemObject(oldest->object);
		free(oldest);
	}
}

void residents_make_room(struct executor *executor, const struct launch_job *job)
{
	struct residents *residents = &executor->residents;
	uint64_t memory = executor->device->global_memory, needed = 0, own_bytes = 0;
	size_t own_count = 0;

	residents->pinned_used = 0;
	for (size_t i = 0; i < job->block_count; i++) {
		const struct block *block = &job->blocks[i];
		struct resident *resident = find_resident(residents, block);

		needed += block->size;
		if (!resident || !block_is_resident(executor, job, block))
			continue;
		HASH_DEL(residents->all, resident);
		HASH_ADD(hh, residents->all, name, sizeof resident->name, resident);
		own_bytes += block->size;
		own_count++;
	}

	uint64_t for_others = needed > memory / 4 ? 0 : MIN(MAX_RESIDENT_BYTES, memory / 4);
	evict(executor, own_count, own_bytes + for_others);
}

/* Returns how many chunks the device has hashed: all whole chunks, or none. */
static size_t digest_on_device(struct executor *executor, struct resident *resident)
{
	struct residents *residents = &executor->residents;
	uint64_t size = resident->name.size;

	if (size < MIN_SIZE_TO_DIGEST || device_is_from(executor->device, PLATFORM_OCLGRIND))
		return 0;
	if (!residents->has_tried_digester &&
	    residents->bytes_fetched + size > FETCHED_BEFORE_DIGESTING) {
		residents->has_tried_digester = true;
		digester_open(&residents->digester, executor->cl, executor->context,
			      executor->handle.id, executor->queue);
	}

	struct digester_request request = {
		.queue = executor->queue,
		.buffer = resident->object,
		.chunk_count = size / CHUNK_SIZE,
		.digests = resident->chunks,
		.blocking = CL_TRUE,
	};
	if (!residents->digester.kernel ||
	    digester_run(&residents->digester, request) != CL_SUCCESS)
		return 0;
	return request.chunk_count;
}

static cl_int transfer_range(struct executor *executor, cl_mem object, uint64_t offset,
			     uint64_t size, char *host, bool reads)
{
	if (!reads)
		return executor->cl->clEnqueueWriteBuffer(executor->queue, object, CL_FALSE, offset,
							  size, host + offset, 0, NULL, NULL);
	executor->residents.bytes_fetched += size;
	return executor->cl->clEnqueueReadBuffer(executor->queue, object, CL_FALSE, offset, size,
						 host + offset, 0, NULL, NULL);
}

/*
 * Transfers the chunks that differ from the block's inputs. Only the first `known` chunks have
 * digests, so the rest are transferred in any case.
 */
static cl_int transfer_differing(struct executor *executor, const struct resident *resident,
				 const struct block *block, size_t known, bool reads)
{
	size_t count = content_chunk_count(block->size);
	cl_int status = CL_SUCCESS;

	for (size_t first = 0, end; first < count && status == CL_SUCCESS; first = end + 1) {
		for (end = first; end < count; end++)
			if (end < known && digest_equal(resident->chunks[end], block->chunks[end]))
				break;
		if (end > first)
			status = transfer_range(executor, resident->object, first * CHUNK_SIZE,
						MIN(end * CHUNK_SIZE, block->size) -
							first * CHUNK_SIZE,
						executor_staged(executor, block), reads);
	}
	return status;
}

static struct resident *create_resident(struct executor *executor, const struct block *block,
					cl_int *status)
{
	cl_mem object = executor->cl->clCreateBuffer(executor->context, CL_MEM_READ_WRITE,
						     block->size, NULL, status);

	if (!object)
		return NULL;

	struct resident *resident = must(calloc(
		1, sizeof *resident + content_chunk_count(block->size) * sizeof *resident->chunks));
	resident->name = block->name;
	resident->object = object;
	HASH_ADD(hh, executor->residents.all, name, sizeof resident->name, resident);
	executor->residents.bytes += block->size;
	return resident;
}

cl_mem resident_upload(struct executor *executor, const struct block *block, cl_int *status)
{
	struct resident *resident = find_resident(&executor->residents, block);
	size_t known = 0;

	if (!resident)
		resident = create_resident(executor, block, status);
	else if (resident->epoch == executor->residents.epoch)
		known = content_chunk_count(block->size);
	else
		known = digest_on_device(executor, resident);
	if (!resident)
		return NULL;
	resident->epoch = NEVER;
	*status = transfer_differing(executor, resident, block, known, false);
	return *status == CL_SUCCESS ? resident->object : NULL;
}

/* A small read into pageable memory takes several times as long. NULL if there is no room. */
static char *take_pinned(struct executor *executor, uint64_t size)
{
	struct residents *residents = &executor->residents;

	if (size > PINNED_SIZE - residents->pinned_used)
		return NULL;
	if (!residents->pinned) {
		cl_mem buffer = executor->cl->clCreateBuffer(
			executor->context, CL_MEM_ALLOC_HOST_PTR, PINNED_SIZE, NULL, NULL);

		if (buffer)
			residents->pinned = executor->cl->clEnqueueMapBuffer(
				executor->queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
				PINNED_SIZE, 0, NULL, NULL, NULL);
		if (!residents->pinned)
			return NULL;
	}
	residents->pinned_used += size;
	return residents->pinned + residents->pinned_used - size;
}

cl_int resident_fetch(struct executor *executor, const struct block *block)
{
	struct resident *resident = find_resident(&executor->residents, block);

	resident->chunks_digested = digest_on_device(executor, resident);
	resident->pinned = resident->chunks_digested ? NULL : take_pinned(executor, block->size);
	if (resident->pinned)
		return transfer_range(executor, resident->object, 0, block->size, resident->pinned,
				      true);
	return transfer_differing(executor, resident, block, resident->chunks_digested, true);
}

void resident_finish_fetch(struct executor *executor, const struct block *block,
			   struct digest *chunks)
{
	struct resident *resident = find_resident(&executor->residents, block);
	uint64_t digested = resident->chunks_digested * CHUNK_SIZE;
	char *staged = executor_staged(executor, block);

	if (resident->pinned)
		memcpy(staged, resident->pinned, block->size);
	content_hash_chunks(staged + digested, block->size - digested,
			    resident->chunks + resident->chunks_digested);
	resident->epoch = executor->residents.epoch;
	memcpy(chunks, resident->chunks, content_chunk_count(block->size) * sizeof *chunks);
}
