/*
 * The host's access to program-scope variables, by Intel's extensions. A capture holds no such
 * variable, so launches are skipped once the host may have written one. A read shows results of
 * earlier launches that are not compared, and so counts as a skipped launch itself.
 */
#include "shim/commands/unknown.h"
#include "shim/hooks/hooks.h"
#include "shim/objects/program.h"

static void may_write(cl_program handle)
{
	HELD struct object *program = object_find(OBJECT_PROGRAM, handle);

	if (program)
		program->changed_by = this_call.name;
}

static void may_read(cl_program handle)
{
	HELD struct program_object *program = object_find(OBJECT_PROGRAM, handle);

	tracking_lock();
	bool was_launched = program && program->kernel_count;
	tracking_unlock();
	if (was_launched)
		unknown_work_count(NULL, NULL);
}

cl_int hook_clGetDeviceGlobalVariablePointerINTEL(real_clGetDeviceGlobalVariablePointerINTEL *real,
						  cl_device_id device, cl_program program,
						  const char *name, size_t *size, void **pointer)
{
	cl_int status = real(device, program, name, size, pointer);

	if (status == CL_SUCCESS && pointer) {
		unknown_pointers_note();
		may_read(program);
		may_write(program);
	}
	return status;
}

cl_int hook_clEnqueueWriteGlobalVariableINTEL(real_clEnqueueWriteGlobalVariableINTEL *real,
					      cl_command_queue queue, cl_program program,
					      const char *name, cl_bool blocking, size_t size,
					      size_t offset, const void *host, cl_uint count,
					      const cl_event *waits, cl_event *event)
{
	struct operation *op = operation_new(COMMAND_OTHER, queue, blocking);
	struct order order = {count, waits, event};

	operation_begin(op, &order);

	cl_int status = real(queue, program, name, blocking, size, offset, host, ORDER(order));
	if (status == CL_SUCCESS)
		may_write(program);
	return operation_end(op, status);
}

cl_int hook_clEnqueueReadGlobalVariableINTEL(real_clEnqueueReadGlobalVariableINTEL *real,
					     cl_command_queue queue, cl_program program,
					     const char *name, cl_bool blocking, size_t size,
					     size_t offset, void *host, cl_uint count,
					     const cl_event *waits, cl_event *event)
{
	struct operation *op = operation_new(COMMAND_OTHER, queue, blocking);
	struct order order = {count, waits, event};

	operation_begin(op, &order);

	cl_int status = operation_end(
		op, real(queue, program, name, blocking, size, offset, host, ORDER(order)));
	if (status == CL_SUCCESS)
		may_read(program);
	return status;
}
