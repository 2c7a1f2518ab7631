#include "shim/commands/transfer.h"

/* A bit that the shim does not know may allow writing too. */
#define MAP_WRITES (~(cl_map_flags)CL_MAP_READ)

struct place buffer_rectangle(cl_mem buffer, const size_t *origin, const size_t *size,
			      size_t row_pitch, size_t slice_pitch)
{
	if (!origin || !size)
		return (struct place){0};
	row_pitch = row_pitch ? row_pitch : size[0];
	slice_pitch = slice_pitch ? slice_pitch : row_pitch * size[1];
	return (struct place){
		.memory = buffer,
		.bytes = {origin[0] + origin[1] * row_pitch + origin[2] * slice_pitch, size[0],
			  size[1], size[2], row_pitch, slice_pitch},
	};
}

struct place buffer_like(cl_mem buffer, size_t offset, struct place pixels)
{
	HELD struct memory_object *image = object_find(OBJECT_MEMORY, pixels.memory);
	struct region region = image_region(image, pixels.origin, pixels.size);

	return buffer_range(buffer, offset, region_bytes(&region));
}

static struct target *touch(struct operation *op, struct place place, enum access_mode mode,
			    enum keep keep)
{
	HELD struct memory_object *memory = object_find(OBJECT_MEMORY, place.memory);
	bool fits = memory && (memory->record.kind == MEMORY_IMAGE) == (place.origin != NULL);

	return operation_touch(op, fits ? memory : NULL,
			       place.origin ? image_region(memory, place.origin, place.size)
					    : place.bytes,
			       mode, keep);
}

static struct operation *with_host(enum command_kind kind, cl_command_queue queue, cl_bool blocking,
				   struct place place, const void *host)
{
	struct operation *op = operation_new(kind, queue, blocking);
	struct target *target =
		touch(op, place, kind == COMMAND_READ ? ACCESS_READ : ACCESS_WRITE, KEEP_RESULT);

	if (target)
		target->host = host;
	return op;
}

struct operation *transfer_read(cl_command_queue queue, cl_bool blocking, struct place from,
				const void *host)
{
	return with_host(COMMAND_READ, queue, blocking, from, host);
}

struct operation *transfer_write(cl_command_queue queue, cl_bool blocking, struct place to,
				 const void *host)
{
	return with_host(COMMAND_WRITE, queue, blocking, to, host);
}

struct operation *transfer_copy(cl_command_queue queue, struct place from, struct place to)
{
	struct operation *op = operation_new(COMMAND_COPY, queue, CL_FALSE);

	touch(op, from, ACCESS_READ, KEEP_NOTHING);
	touch(op, to, ACCESS_WRITE, KEEP_NOTHING);
	return op;
}

struct operation *transfer_fill(cl_command_queue queue, struct place to, const void *pattern,
				size_t pattern_size)
{
	struct operation *op = operation_new(COMMAND_FILL, queue, CL_FALSE);

	if (touch(op, to, ACCESS_WRITE, to.origin ? KEEP_PIXEL : KEEP_NOTHING))
		operation_carries(op, pattern, pattern_size);
	return op;
}

struct operation *transfer_map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags,
			       struct memory_object *memory, struct region region)
{
	struct operation *op = operation_new(COMMAND_MAP, queue, blocking);

	if (op && flags & CL_MAP_READ)
		op->record.marks |= MARK_MAP_READS;
	if (flags & CL_MAP_WRITE_INVALIDATE_REGION)
		operation_touch(op, memory, region, ACCESS_WRITE, KEEP_NOTHING);
	else
		operation_touch(op, memory, region, flags & MAP_WRITES ? ACCESS_BOTH : ACCESS_READ,
				KEEP_FOUND);
	return op;
}

cl_int transfer_mapped(struct operation *op, cl_int status, cl_map_flags flags, void *pointer)
{
	if (op && status == CL_SUCCESS && op->record.access_count)
		mapping_add(op->targets[0].memory, pointer, op->targets[0].region,
			    flags & MAP_WRITES || !flags);
	return operation_end(op, status);
}

struct operation *transfer_unmap(cl_command_queue queue, struct memory_object *memory,
				 const void *pointer)
{
	struct operation *op = operation_new(COMMAND_UNMAP, queue, CL_FALSE);
	struct mapping mapping;

	if (mapping_find(memory, pointer, false, &mapping))
		operation_touch(op, memory, mapping.region,
				mapping.writes ? ACCESS_WRITE : ACCESS_READ,
				mapping.writes ? KEEP_RESULT : KEEP_NOTHING);
	return op;
}

cl_int transfer_unmapped(struct operation *op, cl_int status, struct memory_object *memory,
			 const void *pointer)
{
	struct mapping ended;

	if (status == CL_SUCCESS)
		mapping_find(memory, pointer, true, &ended);
	return operation_end(op, status);
}
