/* Queues a read of any kind of memory, also of memory that the host is not allowed to read. */
#pragma once

#include "shim/commands/command.h"

/* The bytes arrive packed. A blocking read needs no event. */
cl_int device_read(struct command_object *cmd, const struct memory_object *memory,
		   struct region region, void *to, cl_bool blocking, struct event_args events);
/* Copies a buffer's or an image's bytes, packed, to the start of another buffer. */
cl_int device_copy_to_buffer(cl_command_queue queue, const struct memory_object *memory,
			     const struct region *region, cl_mem scratch, struct event_args events);
