/* Chooses the OpenCL function for a read, and goes through a copy where the host has no access. */
#include "shim/snapshots/device_read.h"

#include "shim/hooks/hooks.h"

/* A region as the origin and size that OpenCL's functions take. */
struct box {
	size_t origin[3], size[3];
};

static const size_t zero[3];

static bool is_contiguous(const struct region *region)
{
	return region->height == 1 && region->depth == 1;
}

static struct box pixel_box(const struct image *image, const struct region *region)
{
	uint64_t row = region->offset / image->row_pitch;

	return (struct box){
		{region->offset % image->row_pitch / image->pixel_size, row % image->height,
		 row / image->height},
		{region->width / image->pixel_size, region->height, region->depth},
	};
}

static struct box byte_box(const struct region *region)
{
	uint64_t in_slice = region->offset % region->slice_pitch;

	return (struct box){
		{in_slice % region->row_pitch, in_slice / region->row_pitch,
		 region->offset / region->slice_pitch},
		{region->width, region->height, region->depth},
	};
}

/* The function that copies from an SVM or USM allocation. */
static real_clEnqueueMemcpyINTEL *copy_function(const struct memory_object *allocation)
{
	void *arm_copy = allocation->context->arm_svm_copy;

	if (allocation->record.kind == MEMORY_USM)
		return (real_clEnqueueMemcpyINTEL *)allocation->context->usm_copy;
	return arm_copy ? (real_clEnqueueMemcpyINTEL *)arm_copy : driver()->clEnqueueSVMMemcpy;
}

static cl_int read_directly(cl_command_queue queue, const struct memory_object *memory,
			    const struct region *region, void *to, cl_bool blocking,
			    struct event_args events)
{
	void *handle = memory->object.handle;
	struct box box;

	switch (memory->record.kind) {
	case MEMORY_SVM:
	case MEMORY_USM:
		return copy_function(memory)(queue, blocking, to, (char *)handle + region->offset,
					     region->width, EVENT_ARGS(events));
	case MEMORY_IMAGE:
		box = pixel_box(&memory->record.image, region);
		return driver()->clEnqueueReadImage(queue, handle, blocking, box.origin, box.size,
						    0, 0, to, EVENT_ARGS(events));
	default:
		break;
	}
	if (is_contiguous(region))
		return driver()->clEnqueueReadBuffer(queue, handle, blocking, region->offset,
						     region->width, to, EVENT_ARGS(events));
	box = byte_box(region);
	return driver()->clEnqueueReadBufferRect(queue, handle, blocking, box.origin, zero,
						 box.size, region->row_pitch, region->slice_pitch,
						 0, 0, to, EVENT_ARGS(events));
}

cl_int device_copy_to_buffer(cl_command_queue queue, const struct memory_object *memory,
			     const struct region *region, cl_mem scratch, struct event_args events)
{
	cl_mem handle = memory->object.handle;
	struct box box;

	if (memory->record.kind == MEMORY_IMAGE) {
		box = pixel_box(&memory->record.image, region);
		return driver()->clEnqueueCopyImageToBuffer(queue, handle, scratch, box.origin,
							    box.size, 0, EVENT_ARGS(events));
	}
	if (is_contiguous(region))
		return driver()->clEnqueueCopyBuffer(queue, handle, scratch, region->offset, 0,
						     region->width, EVENT_ARGS(events));
	box = byte_box(region);
	return driver()->clEnqueueCopyBufferRect(queue, handle, scratch, box.origin, zero, box.size,
						 region->row_pitch, region->slice_pitch, 0, 0,
						 EVENT_ARGS(events));
}

static cl_int read_through_copy(struct command_object *cmd, const struct memory_object *memory,
				const struct region *region, void *to, cl_bool blocking,
				struct event_args events)
{
	cl_command_queue handle = cmd->queue->object.handle;
	size_t size = region_bytes(region);
	cl_event copied;
	cl_int status;
	cl_mem scratch = driver()->clCreateBuffer(cmd->queue->context->object.handle,
						  CL_MEM_READ_WRITE, size, NULL, &status);

	if (!scratch)
		return status;
	status = device_copy_to_buffer(handle, memory, region, scratch,
				       (struct event_args){events.count, events.waits, &copied});
	if (status == CL_SUCCESS) {
		status = driver()->clEnqueueReadBuffer(handle, scratch, blocking, 0, size, to, 1,
						       &copied, events.event);
		if (blocking)
			driver()->clReleaseEvent(copied);
		else
			command_keep_event(cmd, copied);
	}
	driver()->clReleaseMemObject(scratch);
	return status;
}

cl_int device_read(struct command_object *cmd, const struct memory_object *memory,
		   struct region region, void *to, cl_bool blocking, struct event_args events)
{
	if (memory_is_allocation(memory) && !copy_function(memory))
		return CL_INVALID_OPERATION;
	if (memory->host_can_read)
		return read_directly(cmd->queue->object.handle, memory, &region, to, blocking,
				     events);
	return read_through_copy(cmd, memory, &region, to, blocking, events);
}
