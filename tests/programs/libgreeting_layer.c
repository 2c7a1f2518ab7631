/* A loader layer of the user's own. It says that it was loaded, and intercepts nothing. */
/* link: -lc */
#include <stdio.h>

#include "tests/programs/support/layer.h"

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *next, cl_uint *count_out,
		   const cl_icd_dispatch **table)
{
	puts("the user's layer is loaded");
	*count_out = count;
	*table = next;
	return CL_SUCCESS;
}
