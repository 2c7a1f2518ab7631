/*
 * All of libcldiverge-outer.so. It passes the loader's calls to the shim, the first of the layers.
 */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/shim_settings.h"
#include "lib/driver/driver.h"
#include "shim/intercept/layer.h"

/* Returns NULL unless the shim has been loaded. */
static void *shim_function(const char *name)
{
	const char *list = getenv(SETTING_LAYERS);
	char path[PATH_MAX];

	if (!list)
		return NULL;
	snprintf(path, sizeof path, "%.*s", (int)strcspn(list, ":"), list);

	void *shim = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
	return shim ? dlsym(shim, name) : NULL;
}

EXPORT cl_int clGetLayerInfo(cl_uint query, size_t size, void *value, size_t *size_out)
{
	__typeof__(clGetLayerInfo) *describe = shim_function("clGetLayerInfo");

	return describe ? describe(query, size, value, size_out) : CL_INVALID_OPERATION;
}

EXPORT cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target,
					cl_uint *entries_out, const cl_icd_dispatch **table_out,
					const cl_ulong *properties)
{
	static const cl_ulong as_outer[] = {OUTER_LAYER_PROPERTY, CL_TRUE, 0};
	__typeof__(clInitLayerWithProperties) *start = shim_function("clInitLayerWithProperties");

	(void)properties;
	return start ? start(entries, target, entries_out, table_out, as_outer)
		     : CL_INVALID_OPERATION;
}

EXPORT cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_out,
			  const cl_icd_dispatch **table_out)
{
	return clInitLayerWithProperties(entries, target, entries_out, table_out, NULL);
}

EXPORT cl_int clDeinitLayer(void)
{
	return CL_SUCCESS;
}
