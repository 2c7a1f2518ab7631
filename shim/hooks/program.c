/* Hooks for programs and their builds. */
#include "shim/capture/session.h"
#include "shim/hooks/hooks.h"
#include "shim/objects/build.h"

cl_program hook_clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
					  const size_t *lengths, cl_int *status)
{
	SCOPED_ARENA(arena);
	struct forwarding forwarding;

	forwarding_begin(&forwarding, (struct forwarded_value){.kind = FORWARDED_SOURCE}, &arena);
	/* If the call came through a layer, that layer saw the source before forwarding began. */
	if (this_call.through_layer)
		forwarding_saw_source(false, count, strings, lengths);

	cl_program handle =
		driver()->clCreateProgramWithSource(context, count, strings, lengths, status);
	forwarding_end();

	HELD struct program_object *program =
		program_track(handle, FORM_SOURCE, count, strings, lengths);
	if (program)
		program_set_forwarded(program, &forwarding);
	return handle;
}

cl_program hook_clCreateProgramWithILKHR(real_clCreateProgramWithILKHR *real, cl_context context,
					 const void *il, size_t size, cl_int *status)
{
	cl_program program = real(context, il, size, status);

	object_drop(program_track(program, FORM_IL, 1, &(const char *){il}, &size));
	return program;
}

cl_program hook_clCreateProgramWithIL(cl_context context, const void *il, size_t size,
				      cl_int *status)
{
	return hook_clCreateProgramWithILKHR(driver()->clCreateProgramWithIL, context, il, size,
					     status);
}

cl_program hook_clCreateProgramWithBinary(cl_context context, cl_uint count,
					  const cl_device_id *devices, const size_t *sizes,
					  const unsigned char **binaries, cl_int *statuses,
					  cl_int *status)
{
	cl_program handle = driver()->clCreateProgramWithBinary(context, count, devices, sizes,
								binaries, statuses, status);
	HELD struct program_object *program = program_track(handle, FORM_BINARY, 0, NULL, NULL);

	for (cl_uint i = 0; program && i < count; i++)
		program_set_binary(program, devices[i], (struct bytes){binaries[i], sizes[i]});
	return handle;
}

cl_program hook_clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count,
						  const cl_device_id *devices, const char *names,
						  cl_int *status)
{
	cl_program program =
		driver()->clCreateProgramWithBuiltInKernels(context, count, devices, names, status);

	object_drop(program_track(program, FORM_BUILTIN, 1, &names, NULL));
	return program;
}

cl_int hook_clSetProgramSpecializationConstant(cl_program handle, cl_uint id, size_t size,
					       const void *value)
{
	cl_int status = driver()->clSetProgramSpecializationConstant(handle, id, size, value);
	HELD struct program_object *program = object_find(OBJECT_PROGRAM, handle);

	if (program && status == CL_SUCCESS)
		program_set_constant(program, id, (struct bytes){value, size});
	return status;
}

cl_int hook_clRetainProgram(cl_program program)
{
	object_retain(OBJECT_PROGRAM, program);
	return driver()->clRetainProgram(program);
}

cl_int hook_clReleaseProgram(cl_program program)
{
	object_release(OBJECT_PROGRAM, program);
	return driver()->clReleaseProgram(program);
}

cl_int hook_clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
			   const char *options, program_callback *callback, void *data)
{
	struct build_request request = {STEP_BUILD,	      count,	   devices, options,
					.callback = callback, .data = data};
	struct pending_build *pending = build_begin(program, &request);
	cl_int status = driver()->clBuildProgram(program, count, devices, options, request.callback,
						 request.data);

	build_end(pending, program, status);
	return status;
}

cl_int hook_clCompileProgram(cl_program program, cl_uint count, const cl_device_id *devices,
			     const char *options, cl_uint header_count, const cl_program *headers,
			     const char **names, program_callback *callback, void *data)
{
	struct build_request request = {STEP_COMPILE, count, devices,  options, header_count,
					headers,      names, callback, data};
	struct pending_build *pending = build_begin(program, &request);
	cl_int status = driver()->clCompileProgram(program, count, devices, options, header_count,
						   headers, names, request.callback, request.data);

	build_end(pending, program, status);
	return status;
}

static void inherit_changes(cl_program linked, cl_program input)
{
	HELD struct object *to = object_find(OBJECT_PROGRAM, linked);
	HELD struct object *from = object_find(OBJECT_PROGRAM, input);

	if (to && from && from->changed_by)
		to->changed_by = from->changed_by;
}

cl_program hook_clLinkProgram(cl_context context, cl_uint count, const cl_device_id *devices,
			      const char *options, cl_uint input_count, const cl_program *inputs,
			      program_callback *callback, void *data, cl_int *status_out)
{
	struct build_request request = {STEP_LINK, count, devices,  options, input_count,
					inputs,	   NULL,  callback, data};
	struct pending_build *pending = build_begin(NULL, &request);
	cl_int status = CL_SUCCESS;
	cl_program program =
		driver()->clLinkProgram(context, count, devices, options, input_count, inputs,
					request.callback, request.data, &status);

	build_end(pending, program, status);
	for (cl_uint i = 0; program && i < input_count; i++)
		inherit_changes(program, inputs[i]);
	if (status_out)
		*status_out = status;
	return program;
}

static void remember_binaries(struct program_object *program, unsigned char **binaries,
			      size_t count)
{
	SCOPED_ARENA(arena);
	cl_program handle = program->object.handle;
	cl_device_id *devices = oom_checked(arena_alloc(&arena, count, sizeof *devices));
	size_t *sizes = oom_checked(arena_alloc(&arena, count, sizeof *sizes));

	if (!devices || !sizes ||
	    driver()->clGetProgramInfo(handle, CL_PROGRAM_DEVICES, count * sizeof *devices, devices,
				       NULL) != CL_SUCCESS ||
	    driver()->clGetProgramInfo(handle, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes,
				       sizes, NULL) != CL_SUCCESS)
		return;
	for (size_t i = 0; i < count; i++) {
		HELD struct device_object *device =
			sizes[i] && binaries[i] ? device_get(devices[i]) : NULL;
		struct record_ref *build = device ? program_build(program, device) : NULL;

		if (build)
			binary_remember(build, (struct bytes){binaries[i], sizes[i]});
		record_ref_drop(build);
	}
}

cl_int hook_clGetProgramInfo(cl_program handle, cl_program_info query, size_t size, void *value,
			     size_t *size_out)
{
	cl_int status = driver()->clGetProgramInfo(handle, query, size, value, size_out);
	HELD struct program_object *program = status == CL_SUCCESS && query == CL_PROGRAM_BINARIES
						      ? object_find(OBJECT_PROGRAM, handle)
						      : NULL;
	cl_uint count = 0;

	if (program && value)
		driver()->clGetProgramInfo(handle, CL_PROGRAM_NUM_DEVICES, sizeof count, &count,
					   NULL);
	if (count && count <= size / sizeof(unsigned char *))
		remember_binaries(program, value, count);
	return status;
}
