/*
 * Hooks for Intel's extensions that give the host access to program-scope variables. A capture
 * holds no such variable, so a program's launches are skipped once the host may have written one. A
 * read shows the host results that are never compared, and so counts as a skipped launch itself.
 */
#include "shim/commands/unknown_calls.h"
#include "shim/hooks/hooks.h"
#include "shim/objects/program.h"

static void record_variable_write(cl_program handle)
{
	HELD struct object *program = object_find(OBJECT_PROGRAM, handle);

	if (program)
		program->changed_by = this_call.name;
}

static void record_variable_read(cl_program handle)
{
	HELD struct program_object *program = object_find(OBJECT_PROGRAM, handle);

	tracking_lock();
	bool was_launched = program && program->kernel_count;
	tracking_unlock();
	if (was_launched)
		unknown_work_record(NULL, NULL);
}

cl_int hook_clGetDeviceGlobalVariablePointerINTEL(real_clGetDeviceGlobalVariablePointerINTEL *real,
						  cl_device_id device, cl_program program,
						  const char *name, size_t *size, void **pointer)
{
	cl_int status = real(device, program, name, size, pointer);

	if (status == CL_SUCCESS && pointer) {
		unknown_pointers_mark();
		record_variable_read(program);
		record_variable_write(program);
	}
	return status;
}

cl_int hook_clEnqueueWriteGlobalVariableINTEL(real_clEnqueueWriteGlobalVariableINTEL *real,
					      cl_command_queue queue, cl_program program,
					      const char *name, cl_bool blocking, size_t size,
					      size_t offset, const void *host, cl_uint count,
					      const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = command_new(COMMAND_OTHER, queue, blocking);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);

	cl_int status =
		real(queue, program, name, blocking, size, offset, host, EVENT_ARGS(events));
	if (status == CL_SUCCESS)
		record_variable_write(program);
	return command_end(cmd, status);
}

cl_int hook_clEnqueueReadGlobalVariableINTEL(real_clEnqueueReadGlobalVariableINTEL *real,
					     cl_command_queue queue, cl_program program,
					     const char *name, cl_bool blocking, size_t size,
					     size_t offset, void *host, cl_uint count,
					     const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = command_new(COMMAND_OTHER, queue, blocking);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);

	cl_int status = command_end(
		cmd, real(queue, program, name, blocking, size, offset, host, EVENT_ARGS(events)));
	if (status == CL_SUCCESS)
		record_variable_read(program);
	return status;
}
