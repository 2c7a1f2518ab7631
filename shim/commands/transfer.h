/* Describes the memory of commands that move or map bytes. */
#pragma once

#include "shim/commands/operation.h"

/* One side of a transfer: a range or rectangle of a buffer, or pixels of an image. */
struct place {
	cl_mem memory;
	struct region bytes;
	const size_t *origin, *size;
};

static inline struct place buffer_range(cl_mem buffer, size_t offset, size_t size)
{
	return (struct place){buffer, region_range(offset, size), NULL, NULL};
}

static inline struct place image_pixels(cl_mem image, const size_t *origin, const size_t *size)
{
	return (struct place){image, {0}, origin, size};
}

/* A pitch of 0 means packed. */
struct place buffer_rectangle(cl_mem buffer, const size_t *origin, const size_t *size,
			      size_t row_pitch, size_t slice_pitch);
/* The range of a buffer that holds those pixels, packed. */
struct place buffer_like(cl_mem buffer, size_t offset, struct place pixels);

/* Each returns an operation that is ready for operation_begin(). `host` is as in struct target. */
struct operation *transfer_read(cl_command_queue queue, cl_bool blocking, struct place from,
				const void *host);
struct operation *transfer_write(cl_command_queue queue, cl_bool blocking, struct place to,
				 const void *host);
struct operation *transfer_copy(cl_command_queue queue, struct place from, struct place to);
/* With no pattern, the first pixel that results is recorded as the pattern. */
struct operation *transfer_fill(cl_command_queue queue, struct place to, const void *pattern,
				size_t pattern_size);
struct operation *transfer_map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags,
			       struct memory_object *memory, struct region region);
struct operation *transfer_unmap(cl_command_queue queue, struct memory_object *memory,
				 const void *pointer);

/* In place of operation_end(), for the last two. */
cl_int transfer_mapped(struct operation *op, cl_int status, cl_map_flags flags, void *pointer);
cl_int transfer_unmapped(struct operation *op, cl_int status, struct memory_object *memory,
			 const void *pointer);
