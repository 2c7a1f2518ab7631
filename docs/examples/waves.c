/*
 * Adds up waves at 10,000 points, and prints a checksum, which changes under `debugger`.
 *
 * Usage: waves [MORE BUILD OPTIONS]
 */
#include "example.h"

enum {
	POINTS = 10000
};

static const char *source = "kernel void place(global float *x)\n"
			    "{\n"
			    "	x[get_global_id(0)] = get_global_id(0) * 0.125f;\n"
			    "}\n"
			    "kernel void superpose(global const float *x, global float *height)\n"
			    "{\n"
			    "	size_t i = get_global_id(0);\n"
			    "	float phase = x[i] * 0.1;\n"
			    "	height[i] = 2 + sin(phase) + cos(3 * phase) / 3.0f;\n"
			    "}\n";

int main(int argc, char **argv)
{
	static float heights[POINTS];
	char options[256];
	double total = 0;

	snprintf(options, sizeof options, "-cl-single-precision-constant %s",
		 argc > 1 ? argv[1] : "");

	struct example example = open_example(source, options);
	cl_mem x = make_buffer(&example, sizeof heights, heights);
	cl_mem height = make_buffer(&example, sizeof heights, heights);

	launch(&example, "place", POINTS, (struct kernel_arg[]){{sizeof x, &x}, {0}});
	launch(&example, "superpose", POINTS,
	       (struct kernel_arg[]){{sizeof x, &x}, {sizeof height, &height}, {0}});
	read_buffer(&example, height, sizeof heights, heights);
	for (int i = 0; i < POINTS; i++)
		total += heights[i];
	printf("The heights add up to %.7f\n", total);

	clReleaseMemObject(x);
	clReleaseMemObject(height);
	close_example(&example);
	return 0;
}
