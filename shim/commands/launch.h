/* Describes a kernel launch: its number, geometry, arguments and the memory that they reach. */
#pragma once

#include "shim/commands/command.h"

struct ndrange {
	cl_uint dimensions;
	const size_t *offset, *global, *local;
};

/* Returns a command that is ready for command_begin(), or NULL. */
struct command_object *launch_new(cl_command_queue queue, cl_kernel kernel, struct ndrange range);
/* A launch of host code, which is counted and named but cannot be replayed. */
struct command_object *launch_new_native(cl_command_queue queue);
/* A skipped launch that stands for whatever the current call has done. `kernel` may be NULL. */
struct command_object *launch_new_unknown(cl_command_queue queue, cl_kernel kernel);
/* Records as skipped a launch that has gone to the driver inside a command buffer. */
void launch_skip(cl_command_queue queue, cl_kernel kernel, struct ndrange range,
		 const char *reason);
