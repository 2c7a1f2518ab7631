#include "shim/snapshots/fetch.h"

#include "shim/hooks/hooks.h"

/* A region as OpenCL wants it. */
struct box {
	size_t origin[3], size[3];
};

static const size_t zero[3];

static bool is_plain(const struct region *region)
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
static real_clEnqueueMemcpyINTEL *copier(const struct memory_object *allocation)
{
	void *arm_copy = allocation->context->arm_svm_copy;

	if (allocation->record.kind == MEMORY_USM)
		return (real_clEnqueueMemcpyINTEL *)allocation->context->usm_copy;
	return arm_copy ? (real_clEnqueueMemcpyINTEL *)arm_copy : driver()->clEnqueueSVMMemcpy;
}

static cl_int read_directly(cl_command_queue queue, const struct memory_object *memory,
			    const struct region *region, void *to, cl_bool blocking,
			    struct order order)
{
	void *handle = memory->object.handle;
	struct box box;

	switch (memory->record.kind) {
	case MEMORY_SVM:
	case MEMORY_USM:
		return copier(memory)(queue, blocking, to, (char *)handle + region->offset,
				      region->width, ORDER(order));
	case MEMORY_IMAGE:
		box = pixel_box(&memory->record.image, region);
		return driver()->clEnqueueReadImage(queue, handle, blocking, box.origin, box.size,
						    0, 0, to, ORDER(order));
	default:
		break;
	}
	if (is_plain(region))
		return driver()->clEnqueueReadBuffer(queue, handle, blocking, region->offset,
						     region->width, to, ORDER(order));
	box = byte_box(region);
	return driver()->clEnqueueReadBufferRect(queue, handle, blocking, box.origin, zero,
						 box.size, region->row_pitch, region->slice_pitch,
						 0, 0, to, ORDER(order));
}

cl_int fetch_to_buffer(cl_command_queue queue, const struct memory_object *memory,
		       const struct region *region, cl_mem scratch, struct order order)
{
	cl_mem handle = memory->object.handle;
	struct box box;

	if (memory->record.kind == MEMORY_IMAGE) {
		box = pixel_box(&memory->record.image, region);
		return driver()->clEnqueueCopyImageToBuffer(queue, handle, scratch, box.origin,
							    box.size, 0, ORDER(order));
	}
	if (is_plain(region))
		return driver()->clEnqueueCopyBuffer(queue, handle, scratch, region->offset, 0,
						     region->width, ORDER(order));
	box = byte_box(region);
	return driver()->clEnqueueCopyBufferRect(queue, handle, scratch, box.origin, zero, box.size,
						 region->row_pitch, region->slice_pitch, 0, 0,
						 ORDER(order));
}

static cl_int read_through_copy(struct operation *op, const struct memory_object *memory,
				const struct region *region, void *to, cl_bool blocking,
				struct order order)
{
	cl_command_queue handle = op->queue->object.handle;
	size_t size = region_bytes(region);
	cl_event copied;
	cl_int status;
	cl_mem scratch = driver()->clCreateBuffer(op->queue->context->object.handle,
						  CL_MEM_READ_WRITE, size, NULL, &status);

	if (!scratch)
		return status;
	status = fetch_to_buffer(handle, memory, region, scratch,
				 (struct order){order.count, order.waits, &copied});
	if (status == CL_SUCCESS) {
		status = driver()->clEnqueueReadBuffer(handle, scratch, blocking, 0, size, to, 1,
						       &copied, order.event);
		if (blocking)
			driver()->clReleaseEvent(copied);
		else
			operation_keep_event(op, copied);
	}
	driver()->clReleaseMemObject(scratch);
	return status;
}

cl_int fetch(struct operation *op, const struct memory_object *memory, struct region region,
	     void *to, cl_bool blocking, struct order order)
{
	if (memory_is_allocation(memory) && !copier(memory))
		return CL_INVALID_OPERATION;
	if (memory->host_can_read)
		return read_directly(op->queue->object.handle, memory, &region, to, blocking,
				     order);
	return read_through_copy(op, memory, &region, to, blocking, order);
}
