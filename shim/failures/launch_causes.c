/* Finds out why a driver refused a launch. The driver's limits are queried only after a refusal. */
#include <inttypes.h>

#include "shim/call.h"
#include "shim/failures/argument_text.h"
#include "shim/failures/causes.h"
#include "shim/objects/kernel.h"

/* Devices have three dimensions. This leaves room for a device that reports more. */
#define MAX_DIMENSIONS 16

struct refused_launch {
	const struct kernel_object *kernel;
	const struct device *device;
	cl_device_id device_handle;
	size_t dimensions;
	const size_t *global, *local;
	struct arena *arena;
};

/* Leaves `value` as it is if the query fails. */
static void query_kernel(const struct refused_launch *launch, cl_kernel_work_group_info query,
			 void *value, size_t size)
{
	driver()->clGetKernelWorkGroupInfo(launch->kernel->object.handle, launch->device_handle,
					   query, size, value, NULL);
}

static const char *required_size(const struct refused_launch *launch)
{
	size_t required[3] = {0};

	query_kernel(launch, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, required, sizeof required);
	if (!required[0] || (launch->local && memcmp(required, launch->local,
						     launch->dimensions * sizeof *required) == 0))
		return NULL;
	return arena_printf(launch->arena, "local size %s; the kernel requires %s",
			    launch->local
				    ? sizes_text(launch->local, launch->dimensions, launch->arena)
				    : "NULL",
			    sizes_text(required, 3, launch->arena));
}

/* The number of work-items in a group; UINT64_MAX on overflow. */
static uint64_t group_items(const struct refused_launch *launch)
{
	uint64_t items = 1;

	for (size_t i = 0; i < launch->dimensions; i++)
		if (__builtin_mul_overflow(items, launch->local[i], &items))
			return UINT64_MAX;
	return items;
}

static const char *too_many_for_device(const struct refused_launch *launch)
{
	if (group_items(launch) <= launch->device->max_work_group)
		return NULL;
	return arena_printf(launch->arena, "%" PRIu64 " items; the device allows %" PRIu64,
			    group_items(launch), launch->device->max_work_group);
}

static const char *too_many_for_kernel(const struct refused_launch *launch)
{
	size_t allowed = 0;

	query_kernel(launch, CL_KERNEL_WORK_GROUP_SIZE, &allowed, sizeof allowed);
	if (!allowed || group_items(launch) <= allowed)
		return NULL;
	return arena_printf(launch->arena,
			    "%" PRIu64 " items; the device allows %zu for this kernel",
			    group_items(launch), allowed);
}

static const char *too_long_in_a_dimension(const struct refused_launch *launch)
{
	size_t allowed[MAX_DIMENSIONS] = {0};

	driver()->clGetDeviceInfo(launch->device_handle, CL_DEVICE_MAX_WORK_ITEM_SIZES,
				  sizeof allowed, allowed, NULL);
	for (size_t i = 0; i < launch->dimensions; i++)
		if (allowed[i] && launch->local[i] > allowed[i])
			return arena_printf(launch->arena,
					    "%zu items in dimension %zu; the device allows %zu",
					    launch->local[i], i, allowed[i]);
	return NULL;
}

static const char *uneven_range(const struct refused_launch *launch)
{
	for (size_t i = 0; launch->global && i < launch->dimensions; i++)
		if (!launch->local[i] || launch->global[i] % launch->local[i])
			return arena_printf(
				launch->arena, "global size %s is no multiple of local size %s",
				sizes_text(launch->global, launch->dimensions, launch->arena),
				sizes_text(launch->local, launch->dimensions, launch->arena));
	return NULL;
}

static const char *bad_work_group(const struct refused_launch *launch)
{
	const char *cause = required_size(launch);

	if (!cause && launch->local)
		cause = too_many_for_device(launch);
	if (!cause && launch->local)
		cause = too_long_in_a_dimension(launch);
	if (cause || !launch->local)
		return cause;

	/*
	 * Neither of these is sure to be the cause: some devices accept uneven ranges, and NVIDIA's
	 * driver accepts more items than it reports for a kernel. So if both hold, both are named.
	 */
	const char *uneven = uneven_range(launch), *too_many = too_many_for_kernel(launch);
	if (uneven && too_many)
		return arena_printf(launch->arena, "%s. Also %s", uneven, too_many);
	return uneven ? uneven : too_many;
}

static const char *too_much_local_memory(const struct refused_launch *launch)
{
	cl_ulong needed = 0, in_arguments = 0;

	/*
	 * The result should include the arguments' local memory, but some drivers leave that out.
	 */
	query_kernel(launch, CL_KERNEL_LOCAL_MEM_SIZE, &needed, sizeof needed);
	for (size_t i = 0; i < launch->kernel->record.parameter_count; i++)
		if (launch->kernel->arguments[i].kind == ARG_EMPTY)
			in_arguments += launch->kernel->arguments[i].size;
	needed = MAX(needed, in_arguments);
	if (needed <= launch->device->local_memory)
		return NULL;
	return arena_printf(launch->arena,
			    "%" PRIu64 " bytes of local memory; the device has %" PRIu64,
			    (uint64_t)needed, launch->device->local_memory);
}

static const char *missing_argument(const struct refused_launch *launch)
{
	const struct kernel *record = &launch->kernel->record;

	for (size_t i = 0; i < record->parameter_count; i++) {
		const char *name = record->parameters[i].name;

		if (kernel_argument_is_missing(&launch->kernel->arguments[i]))
			return arena_printf(launch->arena, "argument %zu%s%s%s is not set", i,
					    *name ? " (" : "", name, *name ? ")" : "");
	}
	return NULL;
}

const char *cause_of_refused_launch(const struct finished_call *call, struct arena *arena)
{
	static const size_t one = 1;
	HELD struct kernel_object *kernel =
		object_find(OBJECT_KERNEL, call_pointer(call, "kernel"));
	HELD struct queue_object *queue =
		object_find(OBJECT_QUEUE, call_pointer(call, "command_queue"));
	bool is_task = strcmp(call->name, "clEnqueueTask") == 0;

	if (!kernel || !queue || !queue->device->object.ref ||
	    (!is_task && !call_has(call, "work_dim")))
		return NULL;

	struct refused_launch launch = {
		.kernel = kernel,
		.device = queue->device->object.ref->record,
		.device_handle = queue->device->object.handle,
		.dimensions = is_task ? 1 : call_number(call, "work_dim"),
		.global = is_task ? &one : call_pointer(call, "global_work_size"),
		.local = is_task ? &one : call_pointer(call, "local_work_size"),
		.arena = arena,
	};
	if (launch.dimensions < 1 || launch.dimensions > 3)
		return arena_printf(arena, "%zu dimensions; a range has 1 to 3", launch.dimensions);

	const char *cause;
	switch (call->status) {
	case CL_INVALID_KERNEL_ARGS:
		return missing_argument(&launch);
	case CL_INVALID_WORK_GROUP_SIZE:
	case CL_INVALID_WORK_ITEM_SIZE:
		return bad_work_group(&launch);
	/* NVIDIA's status for a work-group that needs too many registers. */
	case CL_OUT_OF_RESOURCES:
		cause = too_much_local_memory(&launch);
		return cause || !launch.local ? cause : too_many_for_kernel(&launch);
	default:
		return NULL;
	}
}
