/* Gives each kind of transfer its accesses, and says which snapshots they need. */
#include "shim/commands/transfer.h"

/* A flag that the shim does not know may allow writing too. */
#define MAP_WRITES (~(cl_map_flags)CL_MAP_READ)

struct transfer_end buffer_rectangle(cl_mem buffer, const size_t *origin, const size_t *size,
				     size_t row_pitch, size_t slice_pitch)
{
	if (!origin || !size)
		return (struct transfer_end){0};
	row_pitch = row_pitch ? row_pitch : size[0];
	slice_pitch = slice_pitch ? slice_pitch : row_pitch * size[1];
	return (struct transfer_end){
		.memory = buffer,
		.bytes = {origin[0] + origin[1] * row_pitch + origin[2] * slice_pitch, size[0],
			  size[1], size[2], row_pitch, slice_pitch},
	};
}

struct transfer_end buffer_range_for_pixels(cl_mem buffer, size_t offset,
					    struct transfer_end pixels)
{
	HELD struct memory_object *image = object_find(OBJECT_MEMORY, pixels.memory);
	struct region region = image_region(image, pixels.origin, pixels.size);

	return buffer_range(buffer, offset, region_bytes(&region));
}

static struct tracked_access *add_end(struct command_object *cmd, struct transfer_end end,
				      enum access_mode mode, enum keep_policy keep)
{
	HELD struct memory_object *memory = object_find(OBJECT_MEMORY, end.memory);
	bool fits = memory && (memory->record.kind == MEMORY_IMAGE) == (end.origin != NULL);

	return command_add_access(
		cmd, fits ? memory : NULL,
		end.origin ? image_region(memory, end.origin, end.size) : end.bytes, mode, keep);
}

static struct command_object *transfer_with_host(enum command_kind kind, cl_command_queue queue,
						 cl_bool blocking, struct transfer_end end,
						 const void *host)
{
	struct command_object *cmd = command_new(kind, queue, blocking);
	struct tracked_access *access =
		add_end(cmd, end, kind == COMMAND_READ ? ACCESS_READ : ACCESS_WRITE, KEEP_RESULT);

	if (access)
		access->host = host;
	return cmd;
}

struct command_object *transfer_read(cl_command_queue queue, cl_bool blocking,
				     struct transfer_end from, const void *host)
{
	return transfer_with_host(COMMAND_READ, queue, blocking, from, host);
}

struct command_object *transfer_write(cl_command_queue queue, cl_bool blocking,
				      struct transfer_end to, const void *host)
{
	return transfer_with_host(COMMAND_WRITE, queue, blocking, to, host);
}

struct command_object *transfer_copy(cl_command_queue queue, struct transfer_end from,
				     struct transfer_end to)
{
	struct command_object *cmd = command_new(COMMAND_COPY, queue, CL_FALSE);

	add_end(cmd, from, ACCESS_READ, KEEP_NOTHING);
	add_end(cmd, to, ACCESS_WRITE, KEEP_NOTHING);
	return cmd;
}

struct command_object *transfer_fill(cl_command_queue queue, struct transfer_end to,
				     const void *pattern, size_t pattern_size)
{
	struct command_object *cmd = command_new(COMMAND_FILL, queue, CL_FALSE);

	if (add_end(cmd, to, ACCESS_WRITE, to.origin ? KEEP_PIXEL : KEEP_NOTHING))
		command_set_pattern(cmd, pattern, pattern_size);
	return cmd;
}

struct command_object *transfer_map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags,
				    struct memory_object *memory, struct region region)
{
	struct command_object *cmd = command_new(COMMAND_MAP, queue, blocking);

	if (cmd && flags & CL_MAP_READ)
		cmd->record.marks |= MARK_MAP_READS;
	if (flags & CL_MAP_WRITE_INVALIDATE_REGION)
		command_add_access(cmd, memory, region, ACCESS_WRITE, KEEP_NOTHING);
	else
		command_add_access(cmd, memory, region,
				   flags & MAP_WRITES ? ACCESS_BOTH : ACCESS_READ, KEEP_INITIAL);
	return cmd;
}

cl_int transfer_map_end(struct command_object *cmd, cl_int status, cl_map_flags flags,
			void *pointer)
{
	if (cmd && status == CL_SUCCESS && cmd->record.access_count)
		mapping_add(cmd->accesses[0].memory, pointer, cmd->accesses[0].region,
			    flags & MAP_WRITES || !flags);
	return command_end(cmd, status);
}

struct command_object *transfer_unmap(cl_command_queue queue, struct memory_object *memory,
				      const void *pointer)
{
	struct command_object *cmd = command_new(COMMAND_UNMAP, queue, CL_FALSE);
	struct mapping mapping;

	if (mapping_find(memory, pointer, false, &mapping))
		command_add_access(cmd, memory, mapping.region,
				   mapping.writes ? ACCESS_WRITE : ACCESS_READ,
				   mapping.writes ? KEEP_RESULT : KEEP_NOTHING);
	return cmd;
}

cl_int transfer_unmap_end(struct command_object *cmd, cl_int status, struct memory_object *memory,
			  const void *pointer)
{
	struct mapping ended;

	if (status == CL_SUCCESS)
		mapping_find(memory, pointer, true, &ended);
	return command_end(cmd, status);
}
