/*
 * The way in for LD_PRELOAD: the exported OpenCL functions. The wrappers of dlsym_lookup.c call
 * them.
 */
#include <dlfcn.h>

#include "shim/failures/observers.h"
#include "shim/intercept/intercept.h"
#include "shim/intercept/real_functions.h"

/* What the application gets from a function that its loader does not have. */
/* clang-format off */
#define MISSING(result) \
	(set_invalid_operation(_Generic(LAST_ARGUMENT, cl_int *: LAST_ARGUMENT, default: NULL)), \
	 _Generic((result)0, cl_int: CL_INVALID_OPERATION, default: NULL))
/* clang-format on */

static void set_invalid_operation(cl_int *status)
{
	if (status)
		*status = CL_INVALID_OPERATION;
}

#define SYMBOL(name, result, ...) \
	EXPORT result name(PARAMETERS(__VA_ARGS__)) \
	{ \
		const cl_icd_dispatch *next = \
			real_functions_for_caller(__builtin_return_address(0)); \
		if (!next->name) \
			return MISSING(result); \
		if (!call_enter(next, #name, false)) \
			return next->name(ARGUMENTS(__VA_ARGS__)); \
		result returned = observe_##name(ARGUMENTS(__VA_ARGS__)); \
		call_leave(); \
		return returned; \
	}

ENTRY_POINTS(SYMBOL, SYMBOL)

EXPORT void clSVMFree(cl_context context, void *pointer)
{
	const cl_icd_dispatch *next = real_functions_for_caller(__builtin_return_address(0));

	if (!next->clSVMFree)
		return;
	if (call_enter(next, "clSVMFree", false)) {
		hook_clSVMFree(context, pointer);
		call_leave();
	} else {
		next->clSVMFree(context, pointer);
	}
}

/* This function is from OpenCL 3.1, for which the headers' dispatch table may have no entry. */
EXPORT cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel,
						cl_uint dimensions, const size_t *offset,
						const size_t *global, size_t *local)
{
	const void *sibling =
		real_functions_for_caller(__builtin_return_address(0))->clGetPlatformIDs;
	void *function = dlsym(RTLD_NEXT, __func__);
	Dl_info module;
	void *loader = !function && sibling && dladdr(sibling, &module)
			       ? dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
			       : NULL;

	if (loader) {
		function = dlsym(loader, __func__);
		dlclose(loader);
	}
	dlerror();
	if (!function || !is_in_other_module(function))
		return CL_INVALID_OPERATION;
	return ((__typeof__(clGetKernelSuggestedLocalWorkSize) *)function)(
		queue, kernel, dimensions, offset, global, local);
}

EXPORT cl_int clUnloadCompiler(void)
{
	const cl_icd_dispatch *next = real_functions_for_caller(__builtin_return_address(0));

	return next->clUnloadCompiler ? next->clUnloadCompiler() : CL_SUCCESS;
}
