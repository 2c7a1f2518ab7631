/* Runs one launch in a worker: sets the arguments, enqueues the kernel and times it. */
#include <inttypes.h>

#include "lib/base/clock.h"
#include "lib/program/quirks.h"
#include "lib/util/util.h"
#include "replay/runner/worker/executor_memory.h"

struct launch_state {
	struct executor *executor;
	const struct launch_job *job;
	cl_kernel kernel;
	struct launch_memory memory;
	/* One for each argument. */
	cl_mem *objects;
	cl_sampler *samplers;
	cl_int fetch_status;
};

static cl_int set_sampler(struct launch_state *launch, cl_uint index)
{
	const cl_icd_dispatch *cl = launch->executor->cl;
	cl_sampler *handle = &launch->samplers[index];
	struct sampler sampler;
	cl_int status = CL_SUCCESS;

	memcpy(&sampler, launch->job->arguments[index].value.data, sizeof sampler);
	*handle = cl->clCreateSampler(launch->executor->context, sampler.normalized,
				      sampler.addressing, sampler.filter, &status);
	return *handle ? cl->clSetKernelArg(launch->kernel, index, sizeof(cl_sampler), handle)
		       : status;
}

static cl_int set_memory(struct launch_state *launch, cl_uint index)
{
	const cl_icd_dispatch *cl = launch->executor->cl;
	const struct job_argument *arguments = launch->job->arguments,
				  *argument = &arguments[index];
	char *pointer = launch->memory.allocations[argument->block].pointer;
	cl_mem *object = &launch->objects[index];

	if (pointer)
		return cl->clSetKernelArgSVMPointer(launch->kernel, index,
						    pointer + argument->offset);
	for (cl_uint i = 0; i < index && !*object; i++)
		if (arguments[i].object == argument->object &&
		    arguments[i].offset == argument->offset)
			*object = launch->objects[i];
	if (!*object)
		*object = launch_memory_view(&launch->memory, argument);
	if (!*object)
		return CL_INVALID_MEM_OBJECT;
	return cl->clSetKernelArg(launch->kernel, index, sizeof(cl_mem), object);
}

static cl_int set_argument(struct launch_state *launch, cl_uint index)
{
	const struct job_argument *argument = &launch->job->arguments[index];
	void *value = NULL;

	if (argument->kind == ARG_SAMPLER)
		return set_sampler(launch, index);
	if (argument->kind != ARG_VALUE && argument->kind != ARG_EMPTY)
		return set_memory(launch, index);
	if (argument->kind == ARG_VALUE) {
		value = must(arena_copy(&launch->executor->arena, argument->value.data,
					argument->value.size));
		relocate(value, argument->value.size, launch->memory.relocations,
			 launch->memory.relocation_count);
	}
	return launch->executor->cl->clSetKernelArg(launch->kernel, index, argument->size, value);
}

static bool set_arguments(struct launch_state *launch)
{
	struct executor *executor = launch->executor;
	cl_uint count = 0;

	executor->cl->clGetKernelInfo(launch->kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count,
				      NULL);
	if (count != launch->job->argument_count)
		return executor_fail(executor, OUTCOME_REFUSED, 0,
				     "the kernel as built here takes %u arguments, not %zu", count,
				     launch->job->argument_count);
	for (cl_uint i = 0; i < count; i++) {
		cl_int status = set_argument(launch, i);

		if (status == CL_SUCCESS)
			continue;
		if (!executor->outcome.reason)
			executor_fail(executor, OUTCOME_REFUSED, status, "argument %u was refused",
				      i);
		return false;
	}
	return true;
}

/* A kernel may follow pointers only into SVM that is an argument or has been declared. */
static bool declare_pointers(struct launch_state *launch)
{
	struct executor *executor = launch->executor;
	const struct launch_memory *memory = &launch->memory;
	void **pointers =
		must(arena_alloc(&executor->arena, launch->job->block_count, sizeof *pointers));
	size_t count = 0;

	for (size_t i = 0; i < launch->job->block_count; i++)
		if (memory->allocations[i].pointer)
			pointers[count++] = memory->allocations[i].pointer;

	cl_int status = executor->cl->clSetKernelExecInfo(
		launch->kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, count * sizeof *pointers, pointers);
	if (status == CL_SUCCESS)
		return true;
	return executor_fail(executor, OUTCOME_UNSUPPORTED, status,
			     "the device cannot follow pointers in memory");
}

static const char *shape_text(const size_t *sizes, size_t dimensions, struct arena *arena)
{
	const char *text = must(arena_printf(arena, "%zu", sizes[0]));

	for (size_t i = 1; i < dimensions; i++)
		text = must(arena_printf(arena, "%s,%zu", text, sizes[i]));
	return text;
}

static const char *work_group_rule(struct launch_state *launch, const size_t *global)
{
	struct executor *executor = launch->executor;
	struct arena *arena = &executor->arena;
	size_t dimensions = launch->job->range.dimensions, limit = 0, required[3] = {0};

	executor->cl->clGetKernelWorkGroupInfo(launch->kernel, executor->handle.id,
					       CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
					       required, NULL);
	if (required[0])
		return must(arena_printf(arena, "the kernel requires %s",
					 shape_text(required, dimensions, arena)));
	executor->cl->clGetKernelWorkGroupInfo(launch->kernel, executor->handle.id,
					       CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
					       NULL);
	return must(arena_printf(arena, "it must divide %s and have at most %zu items",
				 shape_text(global, dimensions, arena), limit));
}

static bool local_memory_fits(struct executor *executor, uint64_t needed)
{
	if (needed <= executor->device->local_memory)
		return true;
	return executor_fail(executor, OUTCOME_UNSUPPORTED, 0,
			     "it needs %" PRIu64 " bytes of local memory; the device has %" PRIu64,
			     needed, executor->device->local_memory);
}

/*
 * Given too much local memory, some drivers abort or overrun their own memory, rather than refuse.
 */
static bool local_arguments_fit(struct executor *executor, const struct launch_job *job)
{
	uint64_t needed = 0;

	for (size_t i = 0; i < job->argument_count; i++)
		if (job->arguments[i].kind == ARG_EMPTY && job->arguments[i].size != sizeof(cl_mem))
			needed += job->arguments[i].size;
	return local_memory_fits(executor, needed);
}

static bool refuse_range(struct launch_state *launch, const size_t *global, const size_t *local,
			 cl_int status)
{
	struct executor *executor = launch->executor;
	cl_ulong local_memory = 0;

	executor->cl->clGetKernelWorkGroupInfo(launch->kernel, executor->handle.id,
					       CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_memory,
					       &local_memory, NULL);
	if (!local_memory_fits(executor, local_memory))
		return false;
	if (!local[0] ||
	    (status != CL_INVALID_WORK_GROUP_SIZE && status != CL_INVALID_WORK_ITEM_SIZE))
		return executor_fail(executor, OUTCOME_REFUSED, status, "the launch was refused");
	return executor_fail(executor, OUTCOME_REFUSED, status,
			     "work-group size %s was refused (%s)",
			     shape_text(local, launch->job->range.dimensions, &executor->arena),
			     work_group_rule(launch, global));
}

/* Tells the parent that the kernel's time limit applies from here on. */
static void CL_CALLBACK start_clock(cl_event event, cl_int status, void *context)
{
	struct executor *executor = context;

	(void)status;
	/*
	 * A callback can come late, when the kernel has ended and a build or a download is under
	 * way.
	 */
	if (atomic_load(&executor->running) == event)
		atomic_store(executor->parent->work_began, clock_ns());
}

static bool run_kernel(struct launch_state *launch)
{
	struct executor *executor = launch->executor;
	const cl_icd_dispatch *cl = executor->cl;
	const struct launch *range = &launch->job->range;
	size_t offset[3], global[3], local[3];
	cl_event event = NULL;
	cl_int state = CL_COMPLETE;

	for (size_t i = 0; i < 3; i++) {
		offset[i] = range->offset[i];
		global[i] = range->global[i];
		local[i] = range->local[i];
	}
	executor->residents.epoch++;

	uint64_t began = clock_ns();
	cl_int status = cl->clEnqueueNDRangeKernel(
		executor->queue, launch->kernel, (cl_uint)range->dimensions,
		offset[0] || offset[1] || offset[2] ? offset : NULL, global,
		local[0] ? local : NULL, 0, NULL, &event);
	if (status != CL_SUCCESS)
		return refuse_range(launch, global, local, status);

	atomic_store(&executor->running, event);
	/* PoCL generates code between the enqueue and the start, which is not the kernel's time. */
	if (!device_is_from(executor->device, PLATFORM_POCL) ||
	    cl->clSetEventCallback(event, CL_RUNNING, start_clock, executor) != CL_SUCCESS)
		start_clock(event, CL_RUNNING, executor);
	/* A pipelined job is small, so a second clFinish() would take longer than its reads. */
	if (launch->job->is_pipelined)
		launch->fetch_status = launch_memory_fetch(&launch->memory);
	status = cl->clFinish(executor->queue);
	executor->outcome.duration_ns = clock_ns() - began;
	atomic_store(&executor->running, NULL);
	atomic_store(executor->parent->work_began, 0);
	cl->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
	cl->clReleaseEvent(event);
	if (status != CL_SUCCESS || state < 0)
		return executor_fail(executor, OUTCOME_CRASHED, state < 0 ? state : status,
				     "the kernel ended with an error");
	return true;
}

static bool download(struct launch_state *launch)
{
	struct executor *executor = launch->executor;
	cl_int status = launch->fetch_status;

	if (!launch->job->is_pipelined) {
		status = launch_memory_fetch(&launch->memory);
		if (status == CL_SUCCESS)
			status = executor->cl->clFinish(executor->queue);
	}
	if (status != CL_SUCCESS)
		return executor_fail(executor, OUTCOME_CRASHED, status,
				     "the results could not be read");
	launch_memory_finish_fetch(&launch->memory);
	return true;
}

static bool has_expected_inputs(struct launch_state *launch)
{
	struct executor *executor = launch->executor;

	if (!launch->job->is_pipelined)
		executor->has_stale_job = false;
	else if (!executor->has_stale_job)
		executor->has_stale_job = !launch_memory_check(&launch->memory);
	if (!executor->has_stale_job)
		return true;
	executor->outcome.is_stale = true;
	return executor_fail(executor, OUTCOME_REFUSED, 0, "its inputs were not ready");
}

static bool uses_svm(const struct launch_job *job)
{
	for (size_t i = 0; i < job->block_count; i++)
		if (job->blocks[i].kind == BLOCK_SVM)
			return true;
	return false;
}

bool executor_launch(struct executor *executor, const struct launch_job *job)
{
	struct launch_state launch = {
		executor,
		job,
		executor_kernel(executor, job->program, job->kernel),
		{.executor = executor, .job = job},
		must(arena_alloc(&executor->arena, job->argument_count, sizeof(cl_mem))),
		must(arena_alloc(&executor->arena, job->argument_count, sizeof(cl_sampler))),
		CL_SUCCESS,
	};
	struct error err;

	if (!launch.kernel || !local_arguments_fit(executor, job))
		return false;
	if (staging_map(&executor->staging, job->staging_size, &err) < 0)
		return executor_fail(executor, OUTCOME_UNSUPPORTED, 0,
				     "its memory cannot be mapped: %s", err.text);
	if (!has_expected_inputs(&launch))
		return false;

	bool done = launch_memory_upload(&launch.memory) && set_arguments(&launch) &&
		    (!job->has_pointers || declare_pointers(&launch)) && run_kernel(&launch) &&
		    download(&launch);
	/*
	 * The kernel object keeps the declared pointers, and NVIDIA's driver then refuses a buffer
	 * for an argument that was a pointer.
	 */
	if (uses_svm(job))
		executor_drop_kernel(executor, job->program, job->kernel);
	for (size_t i = 0; i < job->argument_count; i++)
		if (launch.samplers[i])
			executor->cl->clReleaseSampler(launch.samplers[i]);
	launch_memory_release(&launch.memory);
	return done;
}
