/* Computes 1 / x and rint(x + 0.5) for x = 1 to 1000, with the kernels of divide.cl. */
#include "example.h"

enum {
	COUNT = 1000
};

int main(void)
{
	struct example example = open_example(read_source("divide.cl"), "");
	float values[COUNT];

	for (int i = 0; i < COUNT; i++)
		values[i] = (float)(i + 1);

	cl_mem x = make_buffer(&example, sizeof values, values);
	cl_mem y = make_buffer(&example, sizeof values, values);
	struct kernel_arg arguments[] = {{sizeof x, &x}, {sizeof y, &y}, {0}};

	launch(&example, "reciprocals", COUNT, arguments);
	read_buffer(&example, y, sizeof values, values);
	printf("1 / 96 = %.12e\n", values[95]);
	launch(&example, "round_halves", COUNT, arguments);
	read_buffer(&example, y, sizeof values, values);
	printf("rint(14.5) = %g, rint(15.5) = %g\n", values[13], values[14]);

	clReleaseMemObject(x);
	clReleaseMemObject(y);
	close_example(&example);
	return 0;
}
