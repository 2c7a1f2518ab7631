/* A library that launches a kernel when it is loaded, and again from its destructor. */
#include "tests/programs/support/support.h"

static cl_kernel kernel;
static cl_mem buffer;

static void advance_and_print(void)
{
	launch(kernel, ITEMS);
	print_buffer("advanced", buffer);
}

__attribute__((constructor)) static void first(void)
{
	unsetenv("LD_PRELOAD");
	open_device();
	buffer = new_buffer(0, ITEMS, 0);
	kernel = advance_kernel(buffer);
	advance_and_print();
}

__attribute__((destructor)) static void last(void)
{
	advance_and_print();
}
