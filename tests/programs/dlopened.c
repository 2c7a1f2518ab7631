/* Like OpenCV: opens the library that argv[1] names, and looks up every function in it. */
/* link: -ldl */
#include <dlfcn.h>

#include "tests/programs/support/support.h"

#define CALL(name, ...) ((__typeof__(name) *)dlsym(library, #name))(__VA_ARGS__)

int main(int argc, char **argv)
{
	const char *source = TUNABLE(kernel void scale(global uint * a) { *a *= FACTOR; });
	void *library = dlopen(argv[1], RTLD_LAZY | RTLD_LOCAL);
	cl_platform_id platform;
	cl_device_id device;
	cl_uint value = 14;
	size_t items = 1;

	if (!library) {
		fprintf(stderr, "%s\n", dlerror());
		return 1;
	}
	if (CALL(clGetPlatformIDs, 1, &platform, NULL) ||
	    CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
		return 1;

	cl_context context = CALL(clCreateContext, NULL, 1, &device, NULL, NULL, NULL);
	cl_command_queue queue = CALL(clCreateCommandQueue, context, device, 0, NULL);
	cl_program program = CALL(clCreateProgramWithSource, context, 1, &source, NULL, NULL);
	cl_int status = CALL(clBuildProgram, program, 0, NULL, NULL, NULL, NULL);
	cl_kernel kernel = CALL(clCreateKernel, program, "scale", NULL);
	cl_mem buffer = CALL(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, 4, &value, NULL);

	status |= CALL(clSetKernelArg, kernel, 0, sizeof buffer, &buffer);
	status |= CALL(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
	status |= CALL(clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, 4, &value, 0, NULL, NULL);
	printf("%u\n", value);
	return status != CL_SUCCESS;
}
