/* Hooks for the commands that read, write, copy, fill and map images. */
#include "shim/commands/transfer.h"
#include "shim/commands/upload_watch.h"
#include "shim/hooks/hooks.h"

cl_int hook_clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
			       const size_t *origin, const size_t *size, size_t row, size_t slice,
			       void *host, cl_uint count, const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = transfer_read(
		queue, blocking, image_pixels(image, origin, size), row || slice ? NULL : host);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, driver()->clEnqueueReadImage(queue, image, blocking, origin, size,
							     row, slice, host, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
				const size_t *origin, const size_t *size, size_t row, size_t slice,
				const void *host, cl_uint count, const cl_event *waits,
				cl_event *event)
{
	struct command_object *cmd = transfer_write(
		queue, blocking, image_pixels(image, origin, size), row || slice ? NULL : host);
	struct event_args events = {count, waits, event};

	upload_watch_set_source(cmd, (uintptr_t)host, row, slice);
	command_begin(cmd, &events);
	return command_end(cmd,
			   driver()->clEnqueueWriteImage(queue, image, blocking, origin, size, row,
							 slice, host, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to,
			       const size_t *from_origin, const size_t *to_origin,
			       const size_t *size, cl_uint count, const cl_event *waits,
			       cl_event *event)
{
	struct command_object *cmd = transfer_copy(queue, image_pixels(from, from_origin, size),
						   image_pixels(to, to_origin, size));
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, driver()->clEnqueueCopyImage(queue, from, to, from_origin,
							     to_origin, size, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
				       const size_t *origin, const size_t *size, size_t offset,
				       cl_uint count, const cl_event *waits, cl_event *event)
{
	struct transfer_end pixels = image_pixels(image, origin, size);
	struct command_object *cmd =
		transfer_copy(queue, pixels, buffer_range_for_pixels(buffer, offset, pixels));
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd,
			   driver()->clEnqueueCopyImageToBuffer(queue, image, buffer, origin, size,
								offset, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
				       size_t offset, const size_t *origin, const size_t *size,
				       cl_uint count, const cl_event *waits, cl_event *event)
{
	struct transfer_end pixels = image_pixels(image, origin, size);
	struct command_object *cmd =
		transfer_copy(queue, buffer_range_for_pixels(buffer, offset, pixels), pixels);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd,
			   driver()->clEnqueueCopyBufferToImage(queue, buffer, image, offset,
								origin, size, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *colour,
			       const size_t *origin, const size_t *size, cl_uint count,
			       const cl_event *waits, cl_event *event)
{
	struct command_object *cmd =
		transfer_fill(queue, image_pixels(image, origin, size), NULL, 0);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, driver()->clEnqueueFillImage(queue, image, colour, origin, size,
							     EVENT_ARGS(events)));
}

void *hook_clEnqueueMapImage(cl_command_queue queue, cl_mem handle, cl_bool blocking,
			     cl_map_flags flags, const size_t *origin, const size_t *size,
			     size_t *row, size_t *slice, cl_uint count, const cl_event *waits,
			     cl_event *event, cl_int *status_out)
{
	HELD struct memory_object *image = object_find(OBJECT_MEMORY, handle);
	struct command_object *cmd =
		transfer_map(queue, blocking, flags, image, image_region(image, origin, size));
	struct event_args events = {count, waits, event};
	cl_int own_status, *status = status_out ? status_out : &own_status;

	command_begin(cmd, &events);

	void *pointer = driver()->clEnqueueMapImage(queue, handle, blocking, flags, origin, size,
						    row, slice, EVENT_ARGS(events), status);
	transfer_map_end(cmd, *status, flags, pointer);
	return pointer;
}
