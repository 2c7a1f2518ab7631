/* Queues a read of any kind of memory, also of memory that the host is not allowed to read. */
#pragma once

#include "shim/commands/operation.h"

/* The bytes arrive packed. A blocking read needs no event. */
cl_int fetch(struct operation *op, const struct memory_object *memory, struct region region,
	     void *to, cl_bool blocking, struct order order);
/* Copies a buffer's or an image's bytes, packed, to the start of another buffer. */
cl_int fetch_to_buffer(cl_command_queue queue, const struct memory_object *memory,
		       const struct region *region, cl_mem scratch, struct order order);
