/* Commands on buffers. */
#include "shim/commands/sources.h"
#include "shim/commands/transfer.h"
#include "shim/hooks/hooks.h"

cl_int hook_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
				size_t offset, size_t size, void *host, cl_uint count,
				const cl_event *waits, cl_event *event)
{
	struct operation *op =
		transfer_read(queue, blocking, buffer_range(buffer, offset, size), host);
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, driver()->clEnqueueReadBuffer(queue, buffer, blocking, offset,
							       size, host, ORDER(order)));
}

cl_int hook_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
				 size_t offset, size_t size, const void *host, cl_uint count,
				 const cl_event *waits, cl_event *event)
{
	struct operation *op =
		transfer_write(queue, blocking, buffer_range(buffer, offset, size), host);
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, driver()->clEnqueueWriteBuffer(queue, buffer, blocking, offset,
								size, host, ORDER(order)));
}

cl_int hook_clEnqueueCopyBufferP2PAMD(real_clEnqueueCopyBufferP2PAMD *real, cl_command_queue queue,
				      cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
				      size_t size, cl_uint count, const cl_event *waits,
				      cl_event *event)
{
	struct operation *op = transfer_copy(queue, buffer_range(from, from_offset, size),
					     buffer_range(to, to_offset, size));
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, real(queue, from, to, from_offset, to_offset, size, ORDER(order)));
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
	struct operation *op =
		transfer_fill(queue, buffer_range(buffer, offset, size), pattern, pattern_size);
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, driver()->clEnqueueFillBuffer(queue, buffer, pattern, pattern_size,
							       offset, size, ORDER(order)));
}

cl_int hook_clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
				    const size_t *origin, const size_t *host_origin,
				    const size_t *size, size_t row, size_t slice, size_t host_row,
				    size_t host_slice, void *host, cl_uint count,
				    const cl_event *waits, cl_event *event)
{
	struct operation *op = transfer_read(
		queue, blocking, buffer_rectangle(buffer, origin, size, row, slice), NULL);
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, driver()->clEnqueueReadBufferRect(
					 queue, buffer, blocking, origin, host_origin, size, row,
					 slice, host_row, host_slice, host, ORDER(order)));
}

cl_int hook_clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
				     const size_t *origin, const size_t *host_origin,
				     const size_t *size, size_t row, size_t slice, size_t host_row,
				     size_t host_slice, const void *host, cl_uint count,
				     const cl_event *waits, cl_event *event)
{
	struct operation *op = transfer_write(
		queue, blocking, buffer_rectangle(buffer, origin, size, row, slice), NULL);
	struct place from = buffer_rectangle(NULL, host_origin, size, host_row, host_slice);
	struct order order = {count, waits, event};

	sources_describe(op, (uintptr_t)host + from.bytes.offset, host_row, host_slice);
	operation_begin(op, &order);
	return operation_end(op, driver()->clEnqueueWriteBufferRect(
					 queue, buffer, blocking, origin, host_origin, size, row,
					 slice, host_row, host_slice, host, ORDER(order)));
}

cl_int hook_clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
				    const size_t *from_origin, const size_t *to_origin,
				    const size_t *size, size_t from_row, size_t from_slice,
				    size_t to_row, size_t to_slice, cl_uint count,
				    const cl_event *waits, cl_event *event)
{
	struct operation *op = transfer_copy(
		queue, buffer_rectangle(from, from_origin, size, from_row, from_slice),
		buffer_rectangle(to, to_origin, size, to_row, to_slice));
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, driver()->clEnqueueCopyBufferRect(
					 queue, from, to, from_origin, to_origin, size, from_row,
					 from_slice, to_row, to_slice, ORDER(order)));
}

void *hook_clEnqueueMapBuffer(cl_command_queue queue, cl_mem handle, cl_bool blocking,
			      cl_map_flags flags, size_t offset, size_t size, cl_uint count,
			      const cl_event *waits, cl_event *event, cl_int *status_out)
{
	HELD struct memory_object *buffer = object_find(OBJECT_MEMORY, handle);
	struct operation *op =
		transfer_map(queue, blocking, flags,
			     buffer && buffer->record.kind == MEMORY_BUFFER ? buffer : NULL,
			     region_range(offset, size));
	struct order order = {count, waits, event};
	cl_int own_status, *status = status_out ? status_out : &own_status;

	operation_begin(op, &order);

	void *pointer = driver()->clEnqueueMapBuffer(queue, handle, blocking, flags, offset, size,
						     ORDER(order), status);
	transfer_mapped(op, *status, flags, pointer);
	return pointer;
}

cl_int hook_clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem handle, void *pointer,
				    cl_uint count, const cl_event *waits, cl_event *event)
{
	HELD struct memory_object *memory = object_find(OBJECT_MEMORY, handle);
	struct operation *op = transfer_unmap(queue, memory, pointer);
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return transfer_unmapped(
		op, driver()->clEnqueueUnmapMemObject(queue, handle, pointer, ORDER(order)), memory,
		pointer);
}

cl_int hook_clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint memory_count,
				       const cl_mem *memories, cl_mem_migration_flags flags,
				       cl_uint count, const cl_event *waits, cl_event *event)
{
	struct operation *op = operation_new(COMMAND_OTHER, queue, CL_FALSE);
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, driver()->clEnqueueMigrateMemObjects(queue, memory_count, memories,
								      flags, ORDER(order)));
}
