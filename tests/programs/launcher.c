/*
 * Runs kernels that the test wrote, all on one buffer of 256 cl_uint that count from 0. Each word
 * is a step: FILE.cl builds that program; =OPTIONS sets the flags of later builds; @N sets the
 * work-group size; KERNEL or KERNEL*N launches a kernel of the last program.
 */
#include "tests/programs/support/support.h"

static cl_program build_file(const char *path, const char *options)
{
	size_t size;
	char *source = read_file(path, &size);
	cl_program program = new_program(source);

	free(source);
	return build(program, options);
}

static void launch_times(cl_program program, char *word, cl_mem buffer, size_t local)
{
	cl_kernel kernel = CREATE(clCreateKernel, program, strsep(&word, "*"));

	SET_ARG(kernel, 0, buffer);
	for (long i = word ? strtol(word, NULL, 10) : 1; i > 0; i--)
		CHECK(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, (size_t[]){ITEMS},
					     local ? &local : NULL, 0, NULL, NULL));
	CHECK(clFinish(cl.queue));
	CHECK(clReleaseKernel(kernel));
}

int main(int argc, char **argv)
{
	open_device();

	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_program program = NULL;
	const char *options = "";
	size_t local = 0;

	for (int i = 1; i < argc; i++) {
		if (argv[i][0] == '=')
			options = argv[i] + 1;
		else if (argv[i][0] == '@')
			local = strtoul(argv[i] + 1, NULL, 10);
		else if (strstr(argv[i], ".cl"))
			program = build_file(argv[i], options);
		else
			launch_times(program, argv[i], buffer, local);
	}
	print_buffer("result", buffer);
	return 0;
}
