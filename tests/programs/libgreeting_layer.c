/* A loader layer of the user's own. It says that it was loaded, and intercepts nothing. */
/* link: -lc */
#include <stdio.h>

#include "base/opencl.h"

#include <CL/cl_layer.h>

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_out)
{
	if (name != CL_LAYER_API_VERSION)
		return CL_INVALID_VALUE;
	if (value)
		*(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
	if (size_out)
		*size_out = sizeof(cl_layer_api_version);
	return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *next, cl_uint *count_out,
		   const cl_icd_dispatch **table)
{
	puts("the user's layer is loaded");
	*count_out = count;
	*table = next;
	return CL_SUCCESS;
}
