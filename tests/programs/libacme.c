/*
 * Adds extensions to any runtime, when preloaded: those of acme.h, and some real ones that no CPU
 * runtime has. Like a driver's, they work below the shim and the loader.
 */
/* link: -ldl -Wl,-Bsymbolic */
#include "tests/programs/support/acme.h"

static cl_int run(cl_command_queue queue, cl_kernel kernel, size_t items, cl_event after)
{
	if (items > ITEMS)
		return CL_INVALID_GLOBAL_WORK_SIZE;
	return DISPATCH(queue)->clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL,
						       after != NULL, after ? &after : NULL, NULL);
}

static cl_int clear(cl_command_queue queue, cl_mem buffer)
{
	return DISPATCH(queue)->clEnqueueFillBuffer(queue, buffer, &(cl_uint){0}, sizeof(cl_uint),
						    0, BYTES, 0, NULL, NULL);
}

static cl_int fence(cl_command_queue queue, cl_event *done)
{
	return DISPATCH(queue)->clEnqueueMarkerWithWaitList(queue, 0, NULL, done);
}

static cl_int hand_over(cl_command_queue queue, cl_uint memory_count, const cl_mem *memories,
			cl_uint count, const cl_event *waits, cl_event *event)
{
	return DISPATCH(queue)->clEnqueueMarkerWithWaitList(queue, count, waits, event);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device, cl_int *status)
{
	return DISPATCH(context)->clCreateCommandQueue(context, device, 0, status);
}

static cl_mem import(cl_context context, void *data, size_t size, cl_int *status)
{
	return DISPATCH(context)->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, data, status);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, cl_mem buffer)
{
	return DISPATCH(kernel)->clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer);
}

static cl_int fan_info(cl_device_id device, cl_uint *speed)
{
	*speed = 1200;
	return CL_SUCCESS;
}

static cl_int enable_turbo(cl_context context, cl_uint level)
{
	return CL_SUCCESS;
}

static cl_int semaphores(cl_command_queue queue, cl_uint semaphore_count, const void *handles,
			 const cl_ulong *payloads, cl_uint count, const cl_event *waits,
			 cl_event *event)
{
	return DISPATCH(queue)->clEnqueueMarkerWithWaitList(queue, count, waits, event);
}

static cl_int variable(cl_command_queue queue, cl_program program, const char *name,
		       cl_bool blocking, size_t size, size_t offset, void *host, cl_uint count,
		       const cl_event *waits, cl_event *event)
{
	return DISPATCH(queue)->clEnqueueMarkerWithWaitList(queue, count, waits, event);
}

static void *svm_alloc(cl_context context, const cl_ulong *properties, cl_uint type, size_t size,
		       cl_int *status)
{
	*status = CL_SUCCESS;
	return DISPATCH(context)->clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0);
}

static cl_int svm_free(cl_context context, const cl_ulong *properties, cl_bitfield flags,
		       void *pointer)
{
	DISPATCH(context)->clSVMFree(context, pointer);
	return CL_SUCCESS;
}

static size_t sum(int a, double b, size_t c, size_t d, size_t e, size_t f, size_t g, size_t h,
		  float i, size_t j, size_t k, size_t l, size_t m, size_t n, size_t o, size_t p,
		  char q)
{
	size_t terms[] = {(size_t)a, (size_t)b, c, d, e, f, g, h,	 (size_t)i,
			  j,	     k,		l, m, n, o, p, (size_t)q};
	size_t total = 0;

	for (size_t index = 0; index < COUNT_OF(terms); index++)
		total = total * 31 + terms[index];
	return total;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
	const cl_icd_dispatch *core = DISPATCH(platform);
	const struct {
		const char *name;
		void *function;
	} functions[] = {
		{"clEnqueueRunACME", run},
		{"clEnqueueClearACME", clear},
		{"clEnqueueFenceACME", fence},
		{"clDrainACME", core->clFinish},
		{"clCreateQueueACME", create_queue},
		{"clImportACME", import},
		{"clSetKernelArgACME", set_argument},
		{"clGetFanInfoACME", fan_info},
		{"clRetainSumACME", sum},
		{"clEnqueueReleaseExternalMemObjectsKHR", hand_over},
		{"clEnableTurboACME", enable_turbo},
		{"clEnqueueSignalSemaphoresKHR", semaphores},
		{"clEnqueueWaitSemaphoresKHR", semaphores},
		{"clEnqueueReadGlobalVariableINTEL", variable},
		{"clEnqueueWriteGlobalVariableINTEL", variable},
		{"clEnqueueCopyBufferP2PAMD", core->clEnqueueCopyBuffer},
		{"clSVMAllocWithPropertiesKHR", svm_alloc},
		{"clSVMFreeWithPropertiesKHR", svm_free},
		{"clSVMAllocARM", core->clSVMAlloc},
		{"clSVMFreeARM", core->clSVMFree},
		{"clEnqueueSVMMemcpyARM", core->clEnqueueSVMMemcpy},
		{"clSetKernelArgSVMPointerARM", core->clSetKernelArgSVMPointer},
		{"clEnqueueWriteBuffer", core->clEnqueueWriteBuffer},
		{"clEnqueueNDRangeKernel", core->clEnqueueNDRangeKernel},
	};

	for (size_t i = 0; i < COUNT_OF(functions); i++)
		if (strcmp(name, functions[i].name) == 0)
			return functions[i].function;
	return core->clGetExtensionFunctionAddressForPlatform(platform, name);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
		      cl_int *status)
{
	return DISPATCH(context)->clCreateBuffer(
		context, flags & ~CL_MEM_INDIRECT_PTR_ACME, size,
		flags & CL_MEM_INDIRECT_PTR_ACME ? *(void **)host : host, status);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
				    cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
	return clCreateBuffer(context, flags, size, host, status);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
						    const cl_queue_properties *properties,
						    cl_int *status)
{
	return create_queue(context, device, status);
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
			   const void *value)
{
	return CL_SUCCESS;
}

static cl_event faulted;

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
			      const size_t *offset, const size_t *global, const size_t *local,
			      cl_uint count, const cl_event *waits, cl_event *event)
{
	cl_int status = DISPATCH(queue)->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset,
								global, local, count, waits, event);

	if (status == CL_SUCCESS && event && *global == FAULTING_ITEMS_ACME)
		DISPATCH(queue)->clRetainEvent(faulted = *event);
	return status;
}

cl_int clGetEventInfo(cl_event event, cl_event_info query, size_t size, void *value,
		      size_t *size_out)
{
	cl_int status = DISPATCH(event)->clGetEventInfo(event, query, size, value, size_out);

	if (event == faulted && query == CL_EVENT_COMMAND_EXECUTION_STATUS &&
	    *(cl_int *)value == CL_COMPLETE)
		*(cl_int *)value = CL_OUT_OF_RESOURCES;
	return status;
}

/* Running commands in order is one way of running them out of order. */
cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties,
				 cl_bool enable, cl_command_queue_properties *old)
{
	return DISPATCH(queue)->clFinish(queue);
}

/* cl_ext_image_from_buffer, but for the sharing of the bytes. */
cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
		     const cl_image_desc *description, void *host, cl_int *status)
{
	cl_image_desc own = *description;

	own.image_row_pitch = own.image_slice_pitch = 0;
	own.buffer = NULL;
	return DISPATCH(context)->clCreateImage(context, flags, format, &own, host, status);
}

/* OpenCL 3.1 */
cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel,
					 cl_uint dimensions, const size_t *offset,
					 const size_t *global, size_t *local);

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel,
					 cl_uint dimensions, const size_t *offset,
					 const size_t *global, size_t *local)
{
	*local = *global / 8;
	return CL_SUCCESS;
}
