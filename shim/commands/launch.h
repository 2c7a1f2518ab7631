/* Describes a kernel launch: its number, geometry, arguments and the memory that they reach. */
#pragma once

#include "shim/commands/operation.h"

struct range {
	cl_uint dimensions;
	const size_t *offset, *global, *local;
};

/* Ready for operation_begin(). May be NULL. */
struct operation *launch_new(cl_command_queue queue, cl_kernel kernel, struct range range);
/* A launch of host code, which is counted and named but cannot be replayed. */
struct operation *launch_new_native(cl_command_queue queue);
/* Stands for whatever the current call has done. The kernel may be NULL. */
struct operation *launch_new_unknown(cl_command_queue queue, cl_kernel kernel);
/* Counts and names a launch that has gone to the driver inside something else. */
void launch_skip(cl_command_queue queue, cl_kernel kernel, struct range range, const char *reason);
