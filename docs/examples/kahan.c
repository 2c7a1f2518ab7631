/*
 * Sums the first terms of the harmonic series in blocks, with Kahan's compensation. In exact
 * arithmetic the compensation is zero, so a compiler that may reorder sums removes it.
 *
 * Usage: kahan [PART OF A PLATFORM'S NAME]
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	BLOCKS = 64,
	BLOCK_LENGTH = 4096
};

static const char *source = "kernel void make_terms(global float *terms)\n"
			    "{\n"
			    "	size_t i = get_global_id(0);\n"
			    "	terms[i] = 1.0f / (float)(i + 1);\n"
			    "}\n"
			    "kernel void kahan_sum(global const float *terms, int length,\n"
			    "		      global float *sums)\n"
			    "{\n"
			    "	size_t block = get_global_id(0);\n"
			    "	float sum = 0, lost = 0;\n"
			    "	for (int i = 0; i < length; i++) {\n"
			    "		float term = terms[block * length + i] - lost;\n"
			    "		float next = sum + term;\n"
			    "		lost = (next - sum) - term;\n"
			    "		sum = next;\n"
			    "	}\n"
			    "	sums[block] = sum;\n"
			    "}\n";

static void check(cl_int status, const char *what)
{
	if (status != CL_SUCCESS) {
		fprintf(stderr, "kahan: %s: OpenCL error %d\n", what, status);
		exit(1);
	}
}

static cl_device_id find_device(const char *wanted)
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
	check(device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, "finding a device");
	return device;
}

static cl_mem make_buffer(cl_context context, size_t floats)
{
	cl_int status;
	cl_mem buffer =
		clCreateBuffer(context, CL_MEM_READ_WRITE, floats * sizeof(float), NULL, &status);

	check(status, "making a buffer");
	return buffer;
}

struct argument {
	size_t size;
	const void *value;
};

/* The last argument has no value. */
static void launch(cl_command_queue queue, cl_program program, const char *name, size_t items,
		   const struct argument *arguments)
{
	cl_int status;
	cl_kernel kernel = clCreateKernel(program, name, &status);

	check(status, name);
	for (cl_uint i = 0; arguments[i].value; i++)
		check(clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value), name);
	check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL), name);
	clReleaseKernel(kernel);
}

int main(int argc, char **argv)
{
	const cl_int length = BLOCK_LENGTH;
	const size_t count = (size_t)BLOCKS * BLOCK_LENGTH;
	cl_device_id device = find_device(argc > 1 ? argv[1] : "");
	cl_int status;

	cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	check(status, "making a context");
	cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
	check(status, "making a queue");
	cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
	check(status, "making the program");
	check(clBuildProgram(program, 1, &device, "", NULL, NULL), "building the program");

	cl_mem terms = make_buffer(context, count), sums = make_buffer(context, BLOCKS);
	launch(queue, program, "make_terms", count,
	       (struct argument[]){{sizeof terms, &terms}, {0}});
	launch(queue, program, "kahan_sum", BLOCKS,
	       (struct argument[]){{sizeof terms, &terms},
				   {sizeof length, &length},
				   {sizeof sums, &sums},
				   {0}});

	float results[BLOCKS];
	double total = 0;
	check(clEnqueueReadBuffer(queue, sums, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL),
	      "reading the sums");
	for (int i = 0; i < BLOCKS; i++)
		total += results[i];
	printf("The first %zu terms add up to %.7f\n", count, total);

	clReleaseMemObject(terms);
	clReleaseMemObject(sums);
	clReleaseProgram(program);
	clReleaseCommandQueue(queue);
	clReleaseContext(context);
	return 0;
}
