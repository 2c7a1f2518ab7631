/* Queues a read of any kind of memory, also of memory that the host is not allowed to read. */
#pragma once

#include "shim/commands/operation.h"

/* The bytes arrive packed. A blocking read needs no event. */
cl_int fetch(struct operation *op, const struct memory_object *memory, struct region region,
	     void *to, cl_bool blocking, struct order order);
