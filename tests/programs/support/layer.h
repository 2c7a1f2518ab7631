/* What every loader layer must export besides clInitLayer. Include it once in each. */
#pragma once

#include "lib/driver/driver.h"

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
