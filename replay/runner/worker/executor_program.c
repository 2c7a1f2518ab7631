/* Builds programs in a worker, and keeps them and their kernels for later launches. */
#include <assert.h>
#include <errno.h>

#include "lib/driver/describe.h"
#include "lib/util/util.h"
#include "replay/runner/worker/executor.h"

struct loaded_program {
	cl_program handle;
	/* Of cl_kernel, by name. */
	struct map kernels;
};

static struct loaded_program *find_program(struct executor *executor, struct digest key)
{
	struct loaded_program *program = MAP_FIND(&executor->programs, key);

	/* The parent names only programs that this worker has built. */
	assert(program);
	return program;
}

static cl_program from_source(struct executor *executor, struct bytes source, cl_int *status)
{
	const char *text = source.data;

	return executor->cl->clCreateProgramWithSource(executor->context, 1, &text, &source.size,
						       status);
}

static cl_program from_il(struct executor *executor, struct bytes il, cl_int *status)
{
	const cl_icd_dispatch *cl = executor->cl;
	cl_program(CL_API_CALL * create)(cl_context, const void *, size_t, cl_int *) = NULL;
	size_t versions_size = 0;

	cl->clGetDeviceInfo(executor->handle.id, CL_DEVICE_IL_VERSION, 0, NULL, &versions_size);
	if (executor->handle.version >= 210)
		create = cl->clCreateProgramWithIL;
	else if (has_word(executor->device->extensions, "cl_khr_il_program"))
		*(void **)&create = cl->clGetExtensionFunctionAddressForPlatform(
			executor->handle.platform, "clCreateProgramWithILKHR");
	if (create && versions_size > 1)
		return create(executor->context, il.data, il.size, status);
	executor_fail(executor, OUTCOME_UNSUPPORTED, 0, "the device does not take SPIR-V");
	return NULL;
}

static cl_program from_builtins(struct executor *executor, const char *names)
{
	cl_int status = 0;
	cl_program program = NULL;

	if (executor->handle.version >= 120)
		program = executor->cl->clCreateProgramWithBuiltInKernels(
			executor->context, 1, &executor->handle.id, names, &status);
	if (!program)
		executor_fail(executor, OUTCOME_UNSUPPORTED, status,
			      "the device lacks the built-in kernels %s", names);
	return program;
}

static cl_program create_program(struct executor *executor, const struct program_job *job)
{
	const unsigned char *binary = job->code.data;
	cl_program program = NULL;
	cl_int status = 0;

	if (job->form == FORM_SOURCE)
		program = from_source(executor, job->code, &status);
	else if (job->form == FORM_IL)
		program = from_il(executor, job->code, &status);
	else if (job->form == FORM_BUILTIN)
		program = from_builtins(executor, job->code.data);
	else
		program = executor->cl->clCreateProgramWithBinary(
			executor->context, 1, &executor->handle.id, &job->code.size, &binary, NULL,
			&status);
	if (!program && !executor->outcome.reason)
		executor_fail(executor, OUTCOME_REFUSED, status, "the program was refused");
	return program;
}

static bool specialise(struct executor *executor, const struct program_job *job, cl_program program)
{
	for (size_t i = 0; i < job->input_count; i++) {
		const struct build_input *input = &job->inputs[i];
		cl_int status = CL_INVALID_OPERATION;

		if (input->role != INPUT_CONSTANT)
			continue;
		if (executor->handle.version >= 220 &&
		    executor->cl->clSetProgramSpecializationConstant)
			status = executor->cl->clSetProgramSpecializationConstant(
				program, (cl_uint)input->reference, input->data.size,
				input->data.data);
		if (status != CL_SUCCESS)
			return executor_fail(executor, OUTCOME_UNSUPPORTED, status,
					     "the device does not take a specialisation constant");
	}
	return true;
}

static cl_int compile(struct executor *executor, const struct program_job *job, cl_program program)
{
	cl_program *headers =
		must(arena_alloc(&executor->arena, job->input_count, sizeof(cl_program)));
	const char **names = must(arena_alloc(&executor->arena, job->input_count, sizeof *names));
	cl_uint count = 0;
	cl_int status = CL_SUCCESS;

	for (size_t i = 0; i < job->input_count && status == CL_SUCCESS; i++) {
		if (job->inputs[i].role != INPUT_HEADER)
			continue;
		names[count] = job->inputs[i].name;
		headers[count++] = from_source(executor, job->inputs[i].data, &status);
	}
	if (status != CL_SUCCESS)
		return status;
	return executor->cl->clCompileProgram(program, 1, &executor->handle.id, job->options, count,
					      count ? headers : NULL, count ? names : NULL, NULL,
					      NULL);
}

static cl_program link_objects(struct executor *executor, const struct program_job *job,
			       cl_int *status)
{
	cl_program *objects =
		must(arena_alloc(&executor->arena, job->object_count, sizeof(cl_program)));

	for (size_t i = 0; i < job->object_count; i++)
		objects[i] = find_program(executor, job->objects[i])->handle;
	return executor->cl->clLinkProgram(executor->context, 1, &executor->handle.id, job->options,
					   (cl_uint)job->object_count, objects, NULL, NULL, status);
}

static const char *build_text(struct executor *executor, cl_program program,
			      cl_program_build_info query)
{
	return must(describe_build_text(executor->cl, program, executor->handle.id, query,
					&executor->arena));
}

bool executor_build(struct executor *executor, const struct program_job *job)
{
	cl_program program = NULL;
	cl_int status = CL_SUCCESS;

	if (executor->handle.version < 120 && (job->step == STEP_COMPILE || job->step == STEP_LINK))
		return executor_fail(executor, OUTCOME_UNSUPPORTED, 0,
				     "the device cannot compile and link separately");

	int moved = *job->directory ? chdir(job->directory) : fchdir(executor->original_directory);
	if (moved != 0)
		return executor_fail(executor, OUTCOME_REFUSED, 0,
				     "the compiler's working directory: %s", strerror(errno));

	if (job->step == STEP_LINK) {
		program = link_objects(executor, job, &status);
	} else {
		program = create_program(executor, job);
		if (!program || !specialise(executor, job, program))
			return false;
	}
	if (job->step == STEP_COMPILE)
		status = compile(executor, job, program);
	else if (job->step == STEP_BUILD)
		status = executor->cl->clBuildProgram(program, 1, &executor->handle.id,
						      job->options, NULL, NULL);
	if (program && job->step != STEP_LOAD) {
		executor->outcome.log = build_text(executor, program, CL_PROGRAM_BUILD_LOG);
		executor->outcome.reported =
			build_text(executor, program, CL_PROGRAM_BUILD_OPTIONS);
	}
	if (status != CL_SUCCESS)
		return executor_fail(executor, OUTCOME_REFUSED, status, "the %s failed",
				     build_step_names[job->step]);

	MAP_GET(&executor->programs, job->key, struct loaded_program)->handle = program;
	return true;
}

static cl_kernel *kernel_in(struct loaded_program *program, const char *name)
{
	return map_get(&program->kernels, name, strlen(name), sizeof(cl_kernel));
}

cl_kernel executor_kernel(struct executor *executor, struct digest key, const char *name)
{
	struct loaded_program *program = find_program(executor, key);
	cl_kernel *kernel = kernel_in(program, name);
	cl_int status = CL_SUCCESS;

	if (!*kernel)
		*kernel = executor->cl->clCreateKernel(program->handle, name, &status);
	if (!*kernel)
		executor_fail(executor, OUTCOME_REFUSED, status,
			      "the program as built here has no such kernel");
	return *kernel;
}

void executor_drop_kernel(struct executor *executor, struct digest key, const char *name)
{
	cl_kernel *kernel = kernel_in(find_program(executor, key), name);

	if (*kernel)
		executor->cl->clReleaseKernel(*kernel);
	*kernel = NULL;
}
