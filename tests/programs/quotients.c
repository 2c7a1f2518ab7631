/*
 * Computes x / 7, or 1 / x with -DRECIPROCAL, for x = 1..65536. The build options are argv[1], and
 * the results go to the file argv[2].
 */
#include "tests/programs/support/support.h"

enum {
	COUNT = 65536
};

int main(int argc, char **argv)
{
	static const char source[] = "kernel void divide(global float *quotients) {\n"
				     "	float x = get_global_id(0) + 1;\n"
				     "#ifdef RECIPROCAL\n"
				     "	quotients[get_global_id(0)] = 1.0f / x;\n"
				     "#else\n"
				     "	quotients[get_global_id(0)] = x / 7.0f;\n"
				     "#endif\n"
				     "}\n";
	static float quotients[COUNT];

	open_device();

	cl_kernel kernel = new_kernel(source, "divide", argv[1]);
	cl_mem buffer = new_buffer(0, COUNT, 0);

	SET_ARG(kernel, 0, buffer);
	launch(kernel, COUNT);
	CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, sizeof quotients, quotients, 0,
				  NULL, NULL));
	write_file(argv[2], quotients, sizeof quotients);
	return 0;
}
