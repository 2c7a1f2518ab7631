/*
 * A loader without layers, like the CUDA toolkit's. It knows the one runtime that
 * PLAIN_LOADER_RUNTIME names, and only some of OpenCL 1.2.
 */
/* link: -ldl -Wl,-soname,libOpenCL.so.1 -Wl,-Bsymbolic */
#include <dlfcn.h>
#include <stdlib.h>

#include "lib/driver/driver.h"

#define DISPATCH(object) (*(cl_icd_dispatch *const *)(object))

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
	void *runtime = dlopen(getenv("PLAIN_LOADER_RUNTIME"), RTLD_NOW | RTLD_LOCAL);
	void *(*find)(const char *) = dlsym(runtime, "clGetExtensionFunctionAddress");

	return ((__typeof__(clGetPlatformIDs) *)find("clIcdGetPlatformIDsKHR"))(room, platforms,
										count);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
			   const cl_device_id *devices,
			   void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
			   void *data, cl_int *status)
{
	return DISPATCH(*devices)->clCreateContext(properties, count, devices, notify, data,
						   status);
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
	return DISPATCH(*events)->clWaitForEvents(count, events);
}

/* All arguments are words, so one function of ten of them can forward any of the calls below. */
typedef void *word;
typedef word any_call(word, word, word, word, word, word, word, word, word, word);

#define FORWARD(name) \
	any_call forward_##name __asm__(#name); \
	word forward_##name(word a, word b, word c, word d, word e, word f, word g, word h, \
			    word i, word j) \
	{ \
		return ((any_call *)(void *)DISPATCH(a)->name)(a, b, c, d, e, f, g, h, i, j); \
	}

FORWARD(clBuildProgram)
FORWARD(clCreateBuffer)
FORWARD(clCreateCommandQueue)
FORWARD(clCreateKernel)
FORWARD(clCreateProgramWithSource)
FORWARD(clCreateUserEvent)
FORWARD(clEnqueueCopyBuffer)
FORWARD(clEnqueueMapBuffer)
FORWARD(clEnqueueMarkerWithWaitList)
FORWARD(clEnqueueNDRangeKernel)
FORWARD(clEnqueueReadBuffer)
FORWARD(clEnqueueUnmapMemObject)
FORWARD(clEnqueueWriteBuffer)
FORWARD(clFinish)
FORWARD(clFlush)
FORWARD(clGetCommandQueueInfo)
FORWARD(clGetContextInfo)
FORWARD(clGetDeviceIDs)
FORWARD(clGetDeviceInfo)
FORWARD(clGetEventInfo)
FORWARD(clGetExtensionFunctionAddressForPlatform)
FORWARD(clGetKernelArgInfo)
FORWARD(clGetKernelInfo)
FORWARD(clGetMemObjectInfo)
FORWARD(clGetPlatformInfo)
FORWARD(clGetProgramBuildInfo)
FORWARD(clGetProgramInfo)
FORWARD(clReleaseCommandQueue)
FORWARD(clReleaseContext)
FORWARD(clReleaseEvent)
FORWARD(clReleaseKernel)
FORWARD(clReleaseMemObject)
FORWARD(clReleaseProgram)
FORWARD(clRetainCommandQueue)
FORWARD(clRetainContext)
FORWARD(clRetainEvent)
FORWARD(clRetainKernel)
FORWARD(clRetainMemObject)
FORWARD(clRetainProgram)
FORWARD(clSetEventCallback)
FORWARD(clSetKernelArg)
FORWARD(clSetMemObjectDestructorCallback)
FORWARD(clSetUserEventStatus)
