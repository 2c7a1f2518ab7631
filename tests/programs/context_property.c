/* context_property NAME VALUE SOURCE: runs the kernel `k` in a context with that property. */
#include "tests/programs/support/support.h"

int main(int argc, char **argv)
{
	if (argc != 4)
		die("usage: context_property NAME VALUE SOURCE");
	open_device();

	cl_context_properties properties[] = {
		CL_CONTEXT_PLATFORM, (cl_context_properties)cl.platform, strtol(argv[1], NULL, 0),
		strtol(argv[2], NULL, 0), 0};
	cl.context = CREATE(clCreateContext, properties, 1, &cl.device, NULL, NULL);
	cl.queue = new_queue(0);

	cl_kernel kernel = new_kernel(argv[3], "k", "");
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	SET_ARG(kernel, 0, buffer);
	launch(kernel, ITEMS);
	print_buffer("result", buffer);
	return 0;
}
