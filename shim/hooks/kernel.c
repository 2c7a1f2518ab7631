/* Hooks for kernels, their arguments and their launches. */
#include "shim/objects/kernel.h"

#include <sys/uio.h>
#include <unistd.h>

#include "shim/commands/launch.h"
#include "shim/hooks/hooks.h"

/* cl_kernel_exec_info values of extensions. */
#define EXEC_INDIRECT_ACCESS 0x11bb
#define EXEC_ARM_SVM_POINTERS 0x40b8
#define EXEC_ARM_SYSTEM_SVM 0x40b9
#define EXEC_ARM_BATCH_SIZE 0x41e5
#define EXEC_ARM_BATCH_SIZE_MODIFIER 0x41e6
#define EXEC_ARM_WARP_LIMIT 0x41e8
#define EXEC_ARM_QUEUED_BATCHES 0x41f1
#define EXEC_INDIRECT_HOST_ACCESS 0x4200
#define EXEC_INDIRECT_DEVICE_ACCESS 0x4201
#define EXEC_INDIRECT_SHARED_ACCESS 0x4202
#define EXEC_USM_POINTERS 0x4203
#define EXEC_DEVICE_POINTERS 0x5002

/* Linux maps nothing below this address. */
#define LOWEST_ADDRESS 0x10000

cl_kernel hook_clCreateKernel(cl_program handle, const char *name, cl_int *status)
{
	cl_kernel kernel = driver()->clCreateKernel(handle, name, status);
	HELD struct program_object *program = object_find(OBJECT_PROGRAM, handle);

	kernel_track(kernel, program, NULL);
	return kernel;
}

cl_int hook_clCreateKernelsInProgram(cl_program handle, cl_uint room, cl_kernel *kernels,
				     cl_uint *count_out)
{
	cl_uint count = 0;
	cl_uint *counted = count_out || !kernels ? count_out : &count;
	cl_int status = driver()->clCreateKernelsInProgram(handle, room, kernels, counted);
	HELD struct program_object *program = object_find(OBJECT_PROGRAM, handle);

	for (cl_uint i = 0; status == CL_SUCCESS && kernels && i < MIN(room, *counted); i++)
		kernel_track(kernels[i], program, NULL);
	return status;
}

cl_kernel hook_clCloneKernel(cl_kernel handle, cl_int *status)
{
	cl_kernel clone = driver()->clCloneKernel(handle, status);
	HELD struct kernel_object *original = object_find(OBJECT_KERNEL, handle);

	kernel_track(clone, original ? (struct program_object *)original->object.parent : NULL,
		     original);
	return clone;
}

cl_int hook_clRetainKernel(cl_kernel kernel)
{
	object_retain(OBJECT_KERNEL, kernel);
	return driver()->clRetainKernel(kernel);
}

cl_int hook_clReleaseKernel(cl_kernel kernel)
{
	object_release(OBJECT_KERNEL, kernel);
	return driver()->clReleaseKernel(kernel);
}

static struct kernel_argument unsupported(const char *what)
{
	return (struct kernel_argument){.kind = ARG_OTHER, .unsupported = what};
}

static bool takes_memory(const struct parameter *parameter)
{
	return parameter->address_space == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
	       parameter->address_space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
}

/*
 * Whether a value is the handle of an untracked object. Every object of a driver starts with a
 * pointer to that driver's dispatch table, so the value's first word is compared with the kernel's.
 */
static bool is_unknown_handle(const struct kernel_object *kernel, const struct parameter *parameter,
			      void *value)
{
	uintptr_t address = (uintptr_t)value, stack = (uintptr_t)__builtin_frame_address(0);
	char start[sizeof(void *)];

	if (address < LOWEST_ADDRESS || address / 2 > stack || address % sizeof start ||
	    (parameter->type_name && strstr(parameter->type_name, "long")))
		return false;
	return process_vm_readv(getpid(), &(struct iovec){start, sizeof start}, 1,
				&(struct iovec){value, sizeof start}, 1, 0) > 0 &&
	       memcmp(start, kernel->object.handle, sizeof start) == 0;
}

/*
 * Where the driver does not say what a parameter is, a value that equals a live handle is taken for
 * that handle.
 */
static void set_handle_or_value(struct kernel_object *kernel, cl_uint index, size_t size,
				const void *value)
{
	struct kernel_argument argument = {
		.kind = value ? ARG_VALUE : ARG_EMPTY, .size = size, .value = (void *)value};
	void *handle = NULL;

	if (value && size == sizeof handle)
		memcpy(&handle, value, sizeof handle);

	HELD struct object *object = handle ? object_find(OBJECT_ANY, handle) : NULL;
	struct memory_object *memory = (struct memory_object *)object;
	struct sampler_object *sampler = (struct sampler_object *)object;
	const struct parameter *parameter = &kernel->record.parameters[index];
	if (object && object->kind == OBJECT_MEMORY &&
	    (memory->record.kind != MEMORY_BUFFER ||
	     parameter->address_space != CL_KERNEL_ARG_ADDRESS_PRIVATE))
		argument = (struct kernel_argument){
			.kind = memory->record.kind == MEMORY_IMAGE ? ARG_IMAGE : ARG_BUFFER,
			.memory = memory};
	else if (object && object->kind == OBJECT_SAMPLER)
		argument = sampler->unsupported
				   ? unsupported(sampler->unsupported)
				   : (struct kernel_argument){.kind = ARG_SAMPLER,
							      .size = sizeof sampler->sampler,
							      .value = &sampler->sampler};
	else if (object && object->kind == OBJECT_QUEUE)
		argument = unsupported("a queue for device-side enqueue");
	else if (handle && takes_memory(parameter))
		argument = unsupported("memory whose creation was not seen");
	else if (!object && is_unknown_handle(kernel, parameter, handle))
		argument = unsupported("an object whose creation was not seen");
	kernel_set_argument(kernel, index, argument);
}

cl_int hook_clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
	cl_int status = driver()->clSetKernelArg(handle, index, size, value);
	HELD struct kernel_object *kernel = object_find(OBJECT_KERNEL, handle);

	/* A rejected size may exceed what value points to. */
	if (kernel && status == CL_SUCCESS && index < kernel->record.parameter_count)
		set_handle_or_value(kernel, index, size, value);
	return status;
}

static cl_int set_if_accepted(cl_int status, cl_kernel handle, cl_uint index,
			      struct kernel_argument argument)
{
	HELD struct kernel_object *kernel = object_find(OBJECT_KERNEL, handle);

	if (status == CL_SUCCESS)
		kernel_set_argument(kernel, index, argument);
	return status;
}

cl_int hook_clSetKernelArgMemPointerINTEL(real_clSetKernelArgMemPointerINTEL *real,
					  cl_kernel kernel, cl_uint index, const void *pointer)
{
	return set_if_accepted(
		real(kernel, index, pointer), kernel, index,
		(struct kernel_argument){.kind = ARG_POINTER, .address = (uintptr_t)pointer});
}

cl_int hook_clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
	return hook_clSetKernelArgMemPointerINTEL(driver()->clSetKernelArgSVMPointer, kernel, index,
						  pointer);
}

cl_int hook_clSetKernelArgDevicePointerEXT(real_clSetKernelArgDevicePointerEXT *real,
					   cl_kernel kernel, cl_uint index, cl_ulong address)
{
	return set_if_accepted(real(kernel, index, address), kernel, index,
			       unsupported("a buffer's device address"));
}

cl_int hook_clSetKernelExecInfo(cl_kernel handle, cl_kernel_exec_info what, size_t size,
				const void *value)
{
	cl_int status = driver()->clSetKernelExecInfo(handle, what, size, value);
	HELD struct kernel_object *kernel = object_find(OBJECT_KERNEL, handle);

	if (!kernel || status != CL_SUCCESS)
		return status;

	bool is_on = value && size == sizeof(cl_bool) && *(const cl_bool *)value;
	switch (what) {
	case CL_KERNEL_EXEC_INFO_SVM_PTRS:
	case EXEC_ARM_SVM_POINTERS:
	case EXEC_USM_POINTERS:
		kernel_declare_pointers(kernel, what == EXEC_USM_POINTERS,
					(struct bytes){value, size});
		break;
	case EXEC_INDIRECT_ACCESS:
	case EXEC_INDIRECT_HOST_ACCESS:
	case EXEC_INDIRECT_DEVICE_ACCESS:
	case EXEC_INDIRECT_SHARED_ACCESS:
		kernel->indirect |= is_on;
		break;
	case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
	case EXEC_ARM_SYSTEM_SVM:
		kernel->has_system_svm = is_on;
		break;
	case EXEC_DEVICE_POINTERS:
		kernel->has_device_addresses = size != 0;
		break;
	case EXEC_ARM_BATCH_SIZE:
	case EXEC_ARM_BATCH_SIZE_MODIFIER:
	case EXEC_ARM_WARP_LIMIT:
	case EXEC_ARM_QUEUED_BATCHES:
		/* These only tune the scheduler. */
		break;
	default:
		kernel->object.changed_by = "clSetKernelExecInfo with an extension's parameter";
	}
	return status;
}

cl_int hook_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
				   const size_t *offset, const size_t *global, const size_t *local,
				   cl_uint count, const cl_event *waits, cl_event *event)
{
	struct command_object *cmd =
		launch_new(queue, kernel, (struct ndrange){dimensions, offset, global, local});
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd,
			   driver()->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset,
							    global, local, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint count,
			  const cl_event *waits, cl_event *event)
{
	static const size_t one = 1;
	struct command_object *cmd =
		launch_new(queue, kernel, (struct ndrange){1, NULL, &one, &one});
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, driver()->clEnqueueTask(queue, kernel, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueNativeKernel(cl_command_queue queue, native_function *function, void *block,
				  size_t size, cl_uint buffer_count, const cl_mem *buffers,
				  const void **places, cl_uint count, const cl_event *waits,
				  cl_event *event)
{
	struct command_object *cmd = launch_new_native(queue);
	struct event_args events = {count, waits, event};

	for (cl_uint i = 0; buffers && i < buffer_count; i++) {
		HELD struct memory_object *buffer = object_find(OBJECT_MEMORY, buffers[i]);

		if (buffer)
			command_add_access(cmd, buffer, memory_whole(buffer), ACCESS_BOTH,
					   KEEP_NOTHING);
	}
	command_begin(cmd, &events);
	return command_end(cmd, driver()->clEnqueueNativeKernel(queue, function, block, size,
								buffer_count, buffers, places,
								EVENT_ARGS(events)));
}
