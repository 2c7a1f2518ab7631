/* Commands on images. */
#include "shim/commands/sources.h"
#include "shim/commands/transfer.h"
#include "shim/hooks/hooks.h"

cl_int hook_clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
			       const size_t *origin, const size_t *size, size_t row, size_t slice,
			       void *host, cl_uint count, const cl_event *waits, cl_event *event)
{
	struct operation *op = transfer_read(queue, blocking, image_pixels(image, origin, size),
					     row || slice ? NULL : host);
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, driver()->clEnqueueReadImage(queue, image, blocking, origin, size,
							      row, slice, host, ORDER(order)));
}

cl_int hook_clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
				const size_t *origin, const size_t *size, size_t row, size_t slice,
				const void *host, cl_uint count, const cl_event *waits,
				cl_event *event)
{
	struct operation *op = transfer_write(queue, blocking, image_pixels(image, origin, size),
					      row || slice ? NULL : host);
	struct order order = {count, waits, event};

	sources_describe(op, (uintptr_t)host, row, slice);
	operation_begin(op, &order);
	return operation_end(op, driver()->clEnqueueWriteImage(queue, image, blocking, origin, size,
							       row, slice, host, ORDER(order)));
}

cl_int hook_clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to,
			       const size_t *from_origin, const size_t *to_origin,
			       const size_t *size, cl_uint count, const cl_event *waits,
			       cl_event *event)
{
	struct operation *op = transfer_copy(queue, image_pixels(from, from_origin, size),
					     image_pixels(to, to_origin, size));
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, driver()->clEnqueueCopyImage(queue, from, to, from_origin,
							      to_origin, size, ORDER(order)));
}

cl_int hook_clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
				       const size_t *origin, const size_t *size, size_t offset,
				       cl_uint count, const cl_event *waits, cl_event *event)
{
	struct place pixels = image_pixels(image, origin, size);
	struct operation *op = transfer_copy(queue, pixels, buffer_like(buffer, offset, pixels));
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, driver()->clEnqueueCopyImageToBuffer(queue, image, buffer, origin,
								      size, offset, ORDER(order)));
}

cl_int hook_clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
				       size_t offset, const size_t *origin, const size_t *size,
				       cl_uint count, const cl_event *waits, cl_event *event)
{
	struct place pixels = image_pixels(image, origin, size);
	struct operation *op = transfer_copy(queue, buffer_like(buffer, offset, pixels), pixels);
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, driver()->clEnqueueCopyBufferToImage(queue, buffer, image, offset,
								      origin, size, ORDER(order)));
}

cl_int hook_clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *colour,
			       const size_t *origin, const size_t *size, cl_uint count,
			       const cl_event *waits, cl_event *event)
{
	struct operation *op = transfer_fill(queue, image_pixels(image, origin, size), NULL, 0);
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(
		op, driver()->clEnqueueFillImage(queue, image, colour, origin, size, ORDER(order)));
}

void *hook_clEnqueueMapImage(cl_command_queue queue, cl_mem handle, cl_bool blocking,
			     cl_map_flags flags, const size_t *origin, const size_t *size,
			     size_t *row, size_t *slice, cl_uint count, const cl_event *waits,
			     cl_event *event, cl_int *status_out)
{
	HELD struct memory_object *image = object_find(OBJECT_MEMORY, handle);
	struct operation *op =
		transfer_map(queue, blocking, flags, image, image_region(image, origin, size));
	struct order order = {count, waits, event};
	cl_int own_status, *status = status_out ? status_out : &own_status;

	operation_begin(op, &order);

	void *pointer = driver()->clEnqueueMapImage(queue, handle, blocking, flags, origin, size,
						    row, slice, ORDER(order), status);
	transfer_mapped(op, *status, flags, pointer);
	return pointer;
}
