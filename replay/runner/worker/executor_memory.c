#include "replay/runner/worker/executor_memory.h"

#include <inttypes.h>

#include "lib/base/number.h"
#include "lib/util/util.h"
#include "replay/runner/worker/rgba_image.h"

/* Keeps the address one past an SVM block from being the start of another. */
#define SVM_SLACK 64

static void *staged(const struct launch_memory *memory, const struct block *block)
{
	return executor_staged(memory->executor, block);
}

/*
 * With `parent`, the image shares that object's memory. Otherwise it starts as a copy of `pixels`.
 */
static cl_mem create_image(struct executor *executor, const struct image *image, cl_mem_flags flags,
			   cl_mem parent, void *pixels)
{
	cl_image_format format = {(cl_channel_order)image->channel_order,
				  (cl_channel_type)image->channel_type};
	cl_image_desc description = {
		.image_type = (cl_mem_object_type)image->type,
		.image_width = image->width,
		.buffer = parent,
	};
	cl_int status = 0;
	cl_mem object = NULL;

	if (image->type == CL_MEM_OBJECT_IMAGE2D || image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
	    image->type == CL_MEM_OBJECT_IMAGE3D)
		description.image_height = image->height;
	if (image->type == CL_MEM_OBJECT_IMAGE3D)
		description.image_depth = image->depth;
	if (image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
		description.image_array_size = image->depth;
	if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
		description.image_array_size = image->height * image->depth;
	if (parent && image->row_pitch != image->width * image->pixel_size)
		description.image_row_pitch = image->row_pitch;

	if (executor->handle.version >= 120)
		object = executor->cl->clCreateImage(executor->context,
						     flags | (parent ? 0 : CL_MEM_COPY_HOST_PTR),
						     &format, &description, pixels, &status);
	if (!object)
		executor_fail(executor, OUTCOME_UNSUPPORTED, status,
			      "the device does not take an image of %" PRIu64 "x%" PRIu64
			      "x%" PRIu64 " with channel order 0x%x and type 0x%x%s",
			      image->width, image->height, image->depth, format.image_channel_order,
			      format.image_channel_data_type, parent ? " over other memory" : "");
	return object;
}

static cl_mem create_rgba_image(struct launch_memory *memory, const struct block *block)
{
	SCOPED_ARENA(arena);
	struct image rgba = rgba_image_for(&block->image);
	void *pixels = rgba_alloc(&block->image, &arena);

	rgba_from_pixels(&block->image, staged(memory, block), pixels);
	return create_image(memory->executor, &rgba, block->flags, NULL, pixels);
}

/* Whether the block's buffer works in place. rusticl creates no image over such a buffer. */
static bool uses_staging(const struct launch_memory *memory, const struct block *block)
{
	const struct launch_job *job = memory->job;

	for (size_t i = 0; i < job->argument_count; i++)
		if (job->arguments[i].kind == ARG_IMAGE &&
		    &job->blocks[job->arguments[i].block] == block)
			return false;
	return executor_works_in_place(memory->executor);
}

static bool allocate_block(struct launch_memory *memory, const struct block *block,
			   struct allocation *allocation)
{
	struct executor *executor = memory->executor;
	cl_int status = 0;

	if (block->kind == BLOCK_IMAGE) {
		allocation->object = block->is_rgba
					     ? create_rgba_image(memory, block)
					     : create_image(executor, &block->image, block->flags,
							    NULL, staged(memory, block));
		return allocation->object != NULL;
	}
	if (block->kind == BLOCK_SVM) {
		uint64_t size = MIN(block->size + SVM_SLACK, executor->device->max_allocation);

		allocation->pointer = executor->cl->clSVMAlloc(executor->context, CL_MEM_READ_WRITE,
							       MAX(size, block->size), 0);
	} else if (block_is_resident(executor, memory->job, block)) {
		allocation->is_resident = true;
		allocation->object = resident_upload(executor, block, &status);
	} else {
		allocation->object = executor->cl->clCreateBuffer(
			executor->context,
			uses_staging(memory, block) ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR,
			block->size, staged(memory, block), &status);
	}
	if (allocation->object || allocation->pointer)
		return true;
	return executor_fail(executor, OUTCOME_UNSUPPORTED, status, "the device cannot allocate %s",
			     number_size(block->size).text);
}

static void relocate_staging(struct launch_memory *memory)
{
	const struct launch_job *job = memory->job;

	for (size_t i = 0; i < job->block_count; i++)
		if (job->blocks[i].kind != BLOCK_IMAGE)
			relocate(staged(memory, &job->blocks[i]), job->blocks[i].size,
				 memory->relocations, memory->relocation_count);
}

/*
 * Pointers can be relocated only once all SVM has its address, and must be relocated before any
 * block is copied to the device.
 */
static bool allocate_svm(struct launch_memory *memory)
{
	const struct launch_job *job = memory->job;

	for (size_t i = 0; i < job->block_count; i++) {
		const struct block *block = &job->blocks[i];

		if (block->kind != BLOCK_SVM)
			continue;
		if (!allocate_block(memory, block, &memory->allocations[i]))
			return false;
		if (job->has_pointers && block->address)
			memory->relocations[memory->relocation_count++] = (struct relocation){
				block->address, (uintptr_t)memory->allocations[i].pointer,
				block->size};
	}
	relocations_sort(memory->relocations, memory->relocation_count);
	relocate_staging(memory);
	return true;
}

static cl_int copy_svm(struct launch_memory *memory, size_t index, cl_map_flags direction)
{
	const struct block *block = &memory->job->blocks[index];
	struct executor *executor = memory->executor;
	void *pointer = memory->allocations[index].pointer;
	cl_int status = executor->cl->clEnqueueSVMMap(executor->queue, CL_TRUE, direction, pointer,
						      block->size, 0, NULL, NULL);

	if (status != CL_SUCCESS)
		return status;
	if (direction == CL_MAP_READ)
		memcpy(staged(memory, block), pointer, block->size);
	else
		memcpy(pointer, staged(memory, block), block->size);
	return executor->cl->clEnqueueSVMUnmap(executor->queue, pointer, 0, NULL, NULL);
}

bool launch_memory_check(struct launch_memory *memory)
{
	struct executor *executor = memory->executor;

	for (size_t i = 0; i < memory->job->block_count; i++) {
		const struct block *block = &memory->job->blocks[i];
		size_t count = content_chunk_count(block->size);
		struct digest *found = must(arena_alloc(&executor->arena, count, sizeof *found));

		if (block->source)
			memcpy(staged(memory, block), executor->staging.data + block->source,
			       block->size);
		staging_clear_gaps(&executor->staging, block->offset, block->size);
		content_hash_chunks(staged(memory, block), block->size, found);
		if (memcmp(found, block->chunks, count * sizeof *found) != 0)
			return false;
	}
	return true;
}

bool launch_memory_upload(struct launch_memory *memory)
{
	const struct launch_job *job = memory->job;
	struct arena *arena = &memory->executor->arena;

	memory->allocations =
		must(arena_alloc(arena, job->block_count, sizeof *memory->allocations));
	memory->relocations =
		must(arena_alloc(arena, job->block_count, sizeof *memory->relocations));
	memory->views = must(arena_alloc(arena, 2 * job->argument_count, sizeof(cl_mem)));
	residents_make_room(memory->executor, job);
	if (!allocate_svm(memory))
		return false;
	for (size_t i = 0; i < job->block_count; i++) {
		cl_int status = CL_SUCCESS;

		if (job->blocks[i].kind == BLOCK_SVM)
			status = copy_svm(memory, i, CL_MAP_WRITE);
		else if (!allocate_block(memory, &job->blocks[i], &memory->allocations[i]))
			return false;
		if (status != CL_SUCCESS)
			return executor_fail(memory->executor, OUTCOME_REFUSED, status,
					     "the inputs could not be written");
	}
	return true;
}

static cl_mem keep_view(struct launch_memory *memory, cl_mem view)
{
	if (view)
		memory->views[memory->view_count++] = view;
	return view;
}

static cl_mem sub_buffer(struct launch_memory *memory, cl_mem buffer,
			 const struct job_argument *argument)
{
	cl_buffer_region region = {argument->offset, argument->size};
	cl_int status = 0;
	char byte;

	/* Until a buffer has been used, NVIDIA's driver gives each sub-buffer memory of its own. */
	memory->executor->cl->clEnqueueReadBuffer(memory->executor->queue, buffer, CL_TRUE, 0, 1,
						  &byte, 0, NULL, NULL);

	cl_mem view = memory->executor->cl->clCreateSubBuffer(
		buffer, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);

	if (!view)
		executor_fail(memory->executor, OUTCOME_UNSUPPORTED, status,
			      "the device does not take a sub-buffer at offset %" PRIu64,
			      argument->offset);
	return keep_view(memory, view);
}

cl_mem launch_memory_view(struct launch_memory *memory, const struct job_argument *argument)
{
	const struct block *block = &memory->job->blocks[argument->block];
	cl_mem object = memory->allocations[argument->block].object;

	if (block->kind == BLOCK_BUFFER && argument->size != block->size)
		object = sub_buffer(memory, object, argument);
	if (!object || argument->kind != ARG_IMAGE ||
	    memcmp(&argument->image, &block->image, sizeof block->image) == 0)
		return object;
	return keep_view(memory, create_image(memory->executor, &argument->image, argument->flags,
					      object, NULL));
}

static cl_int read_block(struct launch_memory *memory, size_t index)
{
	const struct block *block = &memory->job->blocks[index];
	const struct image *image = &block->image;
	const cl_icd_dispatch *cl = memory->executor->cl;
	cl_command_queue queue = memory->executor->queue;
	cl_mem object = memory->allocations[index].object;
	cl_int status = CL_SUCCESS;

	if (block->kind == BLOCK_SVM)
		return copy_svm(memory, index, CL_MAP_READ);
	if (block->kind == BLOCK_IMAGE) {
		SCOPED_ARENA(arena);
		size_t origin[3] = {0}, region[3] = {image->width, image->height, image->depth};
		void *pixels = block->is_rgba ? rgba_alloc(image, &arena) : staged(memory, block);

		status = cl->clEnqueueReadImage(queue, object, block->is_rgba, origin, region, 0, 0,
						pixels, 0, NULL, NULL);
		if (block->is_rgba && status == CL_SUCCESS)
			rgba_to_pixels(image, pixels, staged(memory, block));
		return status;
	}
	if (memory->allocations[index].is_resident)
		return resident_fetch(memory->executor, block);
	/*
	 * A pipelined job's small buffer is read onto itself, which is one command less than a map.
	 */
	if (!uses_staging(memory, block) || memory->job->is_pipelined)
		return cl->clEnqueueReadBuffer(queue, object, CL_FALSE, 0, block->size,
					       staged(memory, block), 0, NULL, NULL);

	/*
	 * The driver may have worked on a copy, which mapping brings back. rusticl refuses to unmap
	 * before the map has run, so the map is blocking.
	 */
	void *mapped = cl->clEnqueueMapBuffer(queue, object, CL_TRUE, CL_MAP_READ, 0, block->size,
					      0, NULL, NULL, &status);
	return mapped ? cl->clEnqueueUnmapMemObject(queue, object, mapped, 0, NULL, NULL) : status;
}

cl_int launch_memory_fetch(struct launch_memory *memory)
{
	cl_int status = CL_SUCCESS;

	for (size_t i = 0; i < memory->job->block_count && status == CL_SUCCESS; i++)
		status = read_block(memory, i);
	return status;
}

void launch_memory_finish_fetch(struct launch_memory *memory)
{
	const struct launch_job *job = memory->job;
	struct executor *executor = memory->executor;
	size_t count = 0;

	relocations_reverse(memory->relocations, memory->relocation_count);
	relocate_staging(memory);
	for (size_t i = 0; job->is_tracked && i < job->block_count; i++)
		count += content_chunk_count(job->blocks[i].size);

	struct digest *chunks = must(arena_alloc(&executor->arena, count, sizeof *chunks));
	for (size_t i = 0; i < job->block_count; i++) {
		const struct block *block = &job->blocks[i];

		if (memory->allocations[i].is_resident)
			resident_finish_fetch(executor, block, chunks + block->first_chunk);
		else if (job->is_pipelined)
			content_hash_chunks(staged(memory, block), block->size,
					    chunks + block->first_chunk);
	}
	executor->outcome.chunks = chunks;
	executor->outcome.chunk_count = count;
}

void launch_memory_release(struct launch_memory *memory)
{
	struct executor *executor = memory->executor;

	if (executor->outcome.kind != OUTCOME_DONE)
		executor->cl->clFinish(executor->queue);
	while (memory->view_count)
		executor->cl->clReleaseMemObject(memory->views[--memory->view_count]);
	for (size_t i = 0; i < memory->job->block_count; i++) {
		if (memory->allocations[i].object && !memory->allocations[i].is_resident)
			executor->cl->clReleaseMemObject(memory->allocations[i].object);
		if (memory->allocations[i].pointer)
			executor->cl->clSVMFree(executor->context, memory->allocations[i].pointer);
	}
}
