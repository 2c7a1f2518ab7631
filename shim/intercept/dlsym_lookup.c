/* Swaps a loader's function for a wrapper that leads through the shim to that same loader. */
#include "shim/intercept/dlsym_lookup.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/file.h"
#include "lib/driver/entry_points.h"
#include "shim/call.h"
#include "shim/capture/session.h"
#include "shim/intercept/intercept.h"
#include "shim/intercept/real_functions.h"

/* Each loader needs a set of wrappers of its own. libOpenCL.so and libOpenCL.so.1 can be two. */
#define LOADERS 2

static _Atomic(const cl_icd_dispatch *) loaders[LOADERS];

/* A wrapper tells the shim's exported function which loader to forward to, and calls it. */
#define WRAPPER(slot, name, result, ...) \
	static result through##slot##_##name(PARAMETERS(__VA_ARGS__)) \
	{ \
		real_functions_override(loaders[slot]); \
		return name(ARGUMENTS(__VA_ARGS__)); \
	}
#define WRAPPERS(...) WRAPPER(0, __VA_ARGS__) WRAPPER(1, __VA_ARGS__)

ENTRY_POINTS(WRAPPERS, WRAPPERS)
WRAPPERS(clSVMFree, void, cl_context, void *)

#define ROW(name, ...) {#name, offsetof(cl_icd_dispatch, name), {through0_##name, through1_##name}},

static const struct entry_point {
	const char *name;
	size_t offset;
	void *wrappers[LOADERS];
} entry_points[] = {ENTRY_POINTS(ROW, ROW) ROW(clSVMFree, )};

static const struct entry_point *entry_point_named(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(entry_points); i++)
		if (strcmp(entry_points[i].name, name) == 0)
			return &entry_points[i];
	return NULL;
}

static bool is_loader(const void *address, Dl_info *module)
{
	return dladdr(address, module) &&
	       strncmp(basename(module->dli_fname), "libOpenCL", strlen("libOpenCL")) == 0;
}

static bool will_load_layer(const char *loader)
{
	const char *layers = getenv("OPENCL_LAYERS");

	return layers && strstr(layers, "libcldiverge") && file_contains(loader, "OPENCL_LAYERS");
}

static void *wrapped(const struct entry_point *entry, void *function, const char *loader)
{
	for (size_t slot = 0; slot < LOADERS; slot++) {
		const cl_icd_dispatch *none = NULL;

		if (!loaders[slot] && will_load_layer(loader))
			return function;
		if (!loaders[slot])
			atomic_compare_exchange_strong(&loaders[slot], &none,
						       real_functions_of_library(loader));

		const char *table = (const char *)loaders[slot];
		if (table && memcmp(table + entry->offset, &function, sizeof function) == 0)
			return entry->wrappers[slot];
	}
	if (!will_load_layer(loader)) {
		session_enter(WAY_SYMBOLS);
		session_stop("the application uses more than two loaders that have no layers");
	}
	return function;
}

void *clWrapLookupCLDIVERGE(void *handle, const char *name, void *found, const void *caller)
{
	const struct entry_point *entry = entry_point_named(name);
	/* The shim exports this function too, but it is only a query and so needs no wrapper. */
	bool is_exported = entry || strcmp(name, "clGetKernelSuggestedLocalWorkSize") == 0;
	int saved_errno = errno;
	Dl_info module;

	/*
	 * A loader, or a tool or driver inside a call, wants the function that comes after the
	 * shim.
	 */
	if (!is_exported || this_call.active || is_in_shim(caller) || is_loader(caller, &module))
		return found;
	/* An application that checks whether OpenCL is loaded must not mistake the shim for it. */
	if (is_in_shim(found)) {
		if (!real_function_is_visible(name, handle == RTLD_DEFAULT ? caller : NULL))
			found = NULL;
	} else if (entry && is_loader(found, &module)) {
		found = wrapped(entry, found, module.dli_fname);
	}
	if (found)
		dlerror();
	errno = saved_errno;
	return found;
}
