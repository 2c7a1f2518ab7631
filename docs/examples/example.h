/* The OpenCL set-up that the examples share. Any error ends the program. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct example {
	cl_context context;
	cl_command_queue queue;
	cl_program program;
	/* The work-group size of every launch; 0 leaves it to the runtime. */
	size_t group;
};

struct kernel_arg {
	size_t size;
	const void *value;
};

static inline void check(cl_int status, const char *what)
{
	if (status != CL_SUCCESS) {
		fprintf(stderr, "%s: OpenCL error %d\n", what, status);
		exit(1);
	}
}

/* The first device of the first platform that has `wanted` in its name, or NULL. */
static inline cl_device_id find_device(const char *wanted)
{
	cl_platform_id platforms[16];
	cl_device_id device = NULL;
	cl_uint count = 0;

	check(clGetPlatformIDs(16, platforms, &count), "listing the platforms");
	for (cl_uint i = 0; i < count && i < 16 && !device; i++) {
		char name[256] = "";

		clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
		if (strstr(name, wanted))
			clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
	}
	return device;
}

/* The platform that EXAMPLE_PLATFORM names; else PoCL, as in the manual; else the first. */
static inline cl_device_id choose_device(void)
{
	const char *wanted = getenv("EXAMPLE_PLATFORM");
	cl_device_id device = find_device(wanted ? wanted : "Portable");

	if (!device && !wanted)
		device = find_device("");
	check(device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, "finding a device");
	return device;
}

/* The text lasts until the next call. */
static inline const char *read_source(const char *path)
{
	static char text[1 << 16];
	FILE *file = fopen(path, "r");

	if (!file) {
		perror(path);
		exit(1);
	}
	text[fread(text, 1, sizeof text - 1, file)] = '\0';
	fclose(file);
	return text;
}

static inline struct example open_example(const char *source, const char *options)
{
	cl_device_id device = choose_device();
	struct example example = {0};
	cl_int status;

	example.context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	check(status, "making a context");
	example.queue = clCreateCommandQueue(example.context, device, 0, &status);
	check(status, "making a queue");
	example.program = clCreateProgramWithSource(example.context, 1, &source, NULL, &status);
	check(status, "making the program");
	check(clBuildProgram(example.program, 1, &device, options, NULL, NULL),
	      "building the program");
	return example;
}

static inline void close_example(struct example *example)
{
	clReleaseProgram(example->program);
	clReleaseCommandQueue(example->queue);
	clReleaseContext(example->context);
}

/* From 0 up to 1, and the same on every machine. */
static inline float next_random(void)
{
	static cl_uint state = 1;

	state = state * 1664525 + 1013904223;
	return (float)(state >> 8) / (1 << 24);
}

/* `data` may be NULL. */
static inline cl_mem make_buffer(struct example *example, size_t size, void *data)
{
	cl_int status;
	cl_mem buffer =
		clCreateBuffer(example->context, data ? CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE,
			       size, data, &status);

	check(status, "making a buffer");
	return buffer;
}

static inline void read_buffer(struct example *example, cl_mem buffer, size_t size, void *data)
{
	check(clEnqueueReadBuffer(example->queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL),
	      "reading a buffer");
}

/* The last argument has no value. */
static inline void launch(struct example *example, const char *name, size_t items,
			  const struct kernel_arg *arguments)
{
	cl_int status;
	cl_kernel kernel = clCreateKernel(example->program, name, &status);

	check(status, name);
	for (cl_uint i = 0; arguments[i].value; i++)
		check(clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value), name);
	check(clEnqueueNDRangeKernel(example->queue, kernel, 1, NULL, &items,
				     example->group ? &example->group : NULL, 0, NULL, NULL),
	      name);
	clReleaseKernel(kernel);
}
