/* Hooks for the commands that read, write, copy, fill, map and migrate buffers. */
#include "shim/commands/transfer.h"
#include "shim/commands/upload_watch.h"
#include "shim/hooks/hooks.h"

cl_int hook_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
				size_t offset, size_t size, void *host, cl_uint count,
				const cl_event *waits, cl_event *event)
{
	struct command_object *cmd =
		transfer_read(queue, blocking, buffer_range(buffer, offset, size), host);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, driver()->clEnqueueReadBuffer(queue, buffer, blocking, offset, size,
							      host, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
				 size_t offset, size_t size, const void *host, cl_uint count,
				 const cl_event *waits, cl_event *event)
{
	struct command_object *cmd =
		transfer_write(queue, blocking, buffer_range(buffer, offset, size), host);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, driver()->clEnqueueWriteBuffer(queue, buffer, blocking, offset,
							       size, host, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueCopyBufferP2PAMD(real_clEnqueueCopyBufferP2PAMD *real, cl_command_queue queue,
				      cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
				      size_t size, cl_uint count, const cl_event *waits,
				      cl_event *event)
{
	struct command_object *cmd = transfer_copy(queue, buffer_range(from, from_offset, size),
						   buffer_range(to, to_offset, size));
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd,
			   real(queue, from, to, from_offset, to_offset, size, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
				size_t to_offset, size_t size, cl_uint count, const cl_event *waits,
				cl_event *event)
{
	return hook_clEnqueueCopyBufferP2PAMD(driver()->clEnqueueCopyBuffer, queue, from, to,
					      from_offset, to_offset, size, count, waits, event);
}

cl_int hook_clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
				size_t pattern_size, size_t offset, size_t size, cl_uint count,
				const cl_event *waits, cl_event *event)
{
	struct command_object *cmd =
		transfer_fill(queue, buffer_range(buffer, offset, size), pattern, pattern_size);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, driver()->clEnqueueFillBuffer(queue, buffer, pattern, pattern_size,
							      offset, size, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
				    const size_t *origin, const size_t *host_origin,
				    const size_t *size, size_t row, size_t slice, size_t host_row,
				    size_t host_slice, void *host, cl_uint count,
				    const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = transfer_read(
		queue, blocking, buffer_rectangle(buffer, origin, size, row, slice), NULL);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, driver()->clEnqueueReadBufferRect(
					queue, buffer, blocking, origin, host_origin, size, row,
					slice, host_row, host_slice, host, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
				     const size_t *origin, const size_t *host_origin,
				     const size_t *size, size_t row, size_t slice, size_t host_row,
				     size_t host_slice, const void *host, cl_uint count,
				     const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = transfer_write(
		queue, blocking, buffer_rectangle(buffer, origin, size, row, slice), NULL);
	struct transfer_end from = buffer_rectangle(NULL, host_origin, size, host_row, host_slice);
	struct event_args events = {count, waits, event};

	upload_watch_set_source(cmd, (uintptr_t)host + from.bytes.offset, host_row, host_slice);
	command_begin(cmd, &events);
	return command_end(cmd, driver()->clEnqueueWriteBufferRect(
					queue, buffer, blocking, origin, host_origin, size, row,
					slice, host_row, host_slice, host, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
				    const size_t *from_origin, const size_t *to_origin,
				    const size_t *size, size_t from_row, size_t from_slice,
				    size_t to_row, size_t to_slice, cl_uint count,
				    const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = transfer_copy(
		queue, buffer_rectangle(from, from_origin, size, from_row, from_slice),
		buffer_rectangle(to, to_origin, size, to_row, to_slice));
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, driver()->clEnqueueCopyBufferRect(
					queue, from, to, from_origin, to_origin, size, from_row,
					from_slice, to_row, to_slice, EVENT_ARGS(events)));
}

void *hook_clEnqueueMapBuffer(cl_command_queue queue, cl_mem handle, cl_bool blocking,
			      cl_map_flags flags, size_t offset, size_t size, cl_uint count,
			      const cl_event *waits, cl_event *event, cl_int *status_out)
{
	HELD struct memory_object *buffer = object_find(OBJECT_MEMORY, handle);
	struct command_object *cmd =
		transfer_map(queue, blocking, flags,
			     buffer && buffer->record.kind == MEMORY_BUFFER ? buffer : NULL,
			     region_range(offset, size));
	struct event_args events = {count, waits, event};
	cl_int own_status, *status = status_out ? status_out : &own_status;

	command_begin(cmd, &events);

	void *pointer = driver()->clEnqueueMapBuffer(queue, handle, blocking, flags, offset, size,
						     EVENT_ARGS(events), status);
	transfer_map_end(cmd, *status, flags, pointer);
	return pointer;
}

cl_int hook_clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem handle, void *pointer,
				    cl_uint count, const cl_event *waits, cl_event *event)
{
	HELD struct memory_object *memory = object_find(OBJECT_MEMORY, handle);
	struct command_object *cmd = transfer_unmap(queue, memory, pointer);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return transfer_unmap_end(
		cmd, driver()->clEnqueueUnmapMemObject(queue, handle, pointer, EVENT_ARGS(events)),
		memory, pointer);
}

cl_int hook_clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint memory_count,
				       const cl_mem *memories, cl_mem_migration_flags flags,
				       cl_uint count, const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = command_new(COMMAND_OTHER, queue, CL_FALSE);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, driver()->clEnqueueMigrateMemObjects(queue, memory_count, memories,
								     flags, EVENT_ARGS(events)));
}
