/* Like a Python extension: linked to OpenCL, in a process that is not. */
#include "tests/programs/support/support.h"

void module_run(void)
{
	open_device();
	run_advance(build(new_program(advance_source), NULL));
}
