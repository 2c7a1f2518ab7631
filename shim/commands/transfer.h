/* Describes the memory of commands that move or map bytes. */
#pragma once

#include "shim/commands/command.h"

/*
 * The source or destination of a transfer: a range or rectangle of a buffer, or pixels of an image.
 */
struct transfer_end {
	cl_mem memory;
	struct region bytes;
	const size_t *origin, *size;
};

static inline struct transfer_end buffer_range(cl_mem buffer, size_t offset, size_t size)
{
	return (struct transfer_end){buffer, region_range(offset, size), NULL, NULL};
}

static inline struct transfer_end image_pixels(cl_mem image, const size_t *origin,
					       const size_t *size)
{
	return (struct transfer_end){image, {0}, origin, size};
}

/* A pitch of 0 means packed. */
struct transfer_end buffer_rectangle(cl_mem buffer, const size_t *origin, const size_t *size,
				     size_t row_pitch, size_t slice_pitch);
/* The range of a buffer that holds those pixels, packed. */
struct transfer_end buffer_range_for_pixels(cl_mem buffer, size_t offset,
					    struct transfer_end pixels);

/*
 * Each of these returns a command that is ready for command_begin(), or NULL. `host` is as in
 * struct tracked_access.
 */
struct command_object *transfer_read(cl_command_queue queue, cl_bool blocking,
				     struct transfer_end from, const void *host);
struct command_object *transfer_write(cl_command_queue queue, cl_bool blocking,
				      struct transfer_end to, const void *host);
struct command_object *transfer_copy(cl_command_queue queue, struct transfer_end from,
				     struct transfer_end to);
/* Without a pattern, the first pixel of the result is recorded as the pattern. */
struct command_object *transfer_fill(cl_command_queue queue, struct transfer_end to,
				     const void *pattern, size_t pattern_size);
struct command_object *transfer_map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags,
				    struct memory_object *memory, struct region region);
struct command_object *transfer_unmap(cl_command_queue queue, struct memory_object *memory,
				      const void *pointer);

/* These replace command_end() for a map and an unmap, and track the mapping. */
cl_int transfer_map_end(struct command_object *cmd, cl_int status, cl_map_flags flags,
			void *pointer);
cl_int transfer_unmap_end(struct command_object *cmd, cl_int status, struct memory_object *memory,
			  const void *pointer);
