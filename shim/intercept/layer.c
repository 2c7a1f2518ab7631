/* The way in for OPENCL_LAYERS, which also reaches applications that use dlopen and dlsym. */
#include "shim/intercept/layer.h"

#include <string.h>

#include "shim/capture/session.h"
#include "shim/failures/observers.h"
#include "shim/intercept/forwarding.h"
#include "shim/intercept/intercept.h"
#include "shim/intercept/layer_list.h"

/* From cl_layer.h, which older headers lack. */
#define LAYER_API_VERSION 0x4240
#define LAYER_NAME 0x4241
#define LAYER_API_VERSION_100 100

enum position {
	OUTER,
	INNER,
};

static cl_icd_dispatch below[2], tables[2];

/*
 * The functions whose arguments the layers report to forwarding.c. A call that a hook has forwarded
 * passes here too, after any tools in between. The parameters are numbered from the last.
 */
#define WATCHED(X, at) \
	X(at, clBuildProgram, cl_int, forwarding_saw_options(at, a3), cl_program, cl_uint, \
	  const cl_device_id *, const char *, program_callback *, void *) \
	X(at, clCompileProgram, cl_int, forwarding_saw_options(at, a6), cl_program, cl_uint, \
	  const cl_device_id *, const char *, cl_uint, const cl_program *, const char **, \
	  program_callback *, void *) \
	X(at, clLinkProgram, cl_program, forwarding_saw_options(at, a6), cl_context, cl_uint, \
	  const cl_device_id *, const char *, cl_uint, const cl_program *, program_callback *, \
	  void *, cl_int *) \
	X(at, clCreateProgramWithSource, cl_program, forwarding_saw_source(at, a4, a3, a2), \
	  cl_context, cl_uint, const char **, const size_t *, cl_int *) \
	X(at, clCreateProgramWithIL, cl_program, forwarding_saw_form(FORM_IL), cl_context, \
	  const void *, size_t, cl_int *) \
	X(at, clCreateProgramWithBinary, cl_program, forwarding_saw_form(FORM_BINARY), cl_context, \
	  cl_uint, const cl_device_id *, const size_t *, const unsigned char **, cl_int *, \
	  cl_int *) \
	X(at, clCreateCommandQueue, cl_command_queue, forwarding_saw_queue(at, a2), cl_context, \
	  cl_device_id, cl_command_queue_properties, cl_int *) \
	X(at, clCreateCommandQueueWithProperties, cl_command_queue, \
	  forwarding_saw_queue(at, queue_properties_in(a2)), cl_context, cl_device_id, \
	  const cl_queue_properties *, cl_int *)

#define OBSERVED(at, name, result, ...) \
	static result at##_##name(PARAMETERS(__VA_ARGS__)) \
	{ \
		if (!call_enter(&below[at], #name, true)) \
			return below[at].name(ARGUMENTS(__VA_ARGS__)); \
		result returned = observe_##name(ARGUMENTS(__VA_ARGS__)); \
		call_leave(); \
		return returned; \
	}
#define WATCHER(at, name, result, watch, ...) \
	static result at##_watch_##name(PARAMETERS(__VA_ARGS__)) \
	{ \
		watch; \
		return at##_##name(ARGUMENTS(__VA_ARGS__)); \
	}
#define OUTER_OBSERVED(...) OBSERVED(OUTER, __VA_ARGS__)
#define INNER_OBSERVED(...) OBSERVED(INNER, __VA_ARGS__)

ENTRY_POINTS(OUTER_OBSERVED, OUTER_OBSERVED)
ENTRY_POINTS(INNER_OBSERVED, INNER_OBSERVED)
WATCHED(WATCHER, OUTER)
WATCHED(WATCHER, INNER)

static void free_svm(enum position at, cl_context context, void *pointer)
{
	if (call_enter(&below[at], "clSVMFree", true)) {
		hook_clSVMFree(context, pointer);
		call_leave();
	} else {
		below[at].clSVMFree(context, pointer);
	}
}

static void OUTER_clSVMFree(cl_context context, void *pointer)
{
	free_svm(OUTER, context, pointer);
}

static void INNER_clSVMFree(cl_context context, void *pointer)
{
	free_svm(INNER, context, pointer);
}

/* The layer provides exactly those functions that the layers below it have. */
static void fill_table(enum position at)
{
	static cl_icd_dispatch own[2];

#define LIST(name, ...) own[OUTER].name = OUTER_##name, own[INNER].name = INNER_##name;
#define LIST_WATCHER(at, name, ...) own[at].name = at##_watch_##name;
#define INSTALL(name, ...) tables[at].name = below[at].name ? own[at].name : NULL;
	ENTRY_POINTS(LIST, LIST)
	LIST(clSVMFree, )
	WATCHED(LIST_WATCHER, OUTER)
	WATCHED(LIST_WATCHER, INNER)
	tables[at] = below[at];
	ENTRY_POINTS(INSTALL, INSTALL)
	INSTALL(clSVMFree, )
}

bool layers_are_enclosed(void)
{
	return below[OUTER].clBuildProgram && below[INNER].clBuildProgram;
}

const void *layer_next_build_program(void)
{
	return below[INNER].clBuildProgram;
}

EXPORT cl_int clGetLayerInfo(cl_uint query, size_t size, void *value, size_t *size_out)
{
	static const cl_uint version = LAYER_API_VERSION_100;
	static const char name[] = PACKAGE_STRING;
	size_t needed = query == LAYER_NAME ? sizeof name : sizeof version;

	if ((query != LAYER_API_VERSION && query != LAYER_NAME) || (value && size < needed))
		return CL_INVALID_VALUE;
	if (value)
		memcpy(value, query == LAYER_NAME ? (const void *)name : &version, needed);
	if (size_out)
		*size_out = needed;
	return CL_SUCCESS;
}

/* The Khronos loader skips a layer that lacks this function or clDeinitLayer(). */
EXPORT cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target,
					cl_uint *entries_out, const cl_icd_dispatch **table_out,
					const cl_ulong *properties)
{
	enum position at = properties && *properties == OUTER_LAYER_PROPERTY ? OUTER : INNER;
	size_t size = MIN(entries * sizeof(void *), sizeof *below);

	if (!target || !entries_out || !table_out)
		return CL_INVALID_VALUE;
	memcpy(&below[at], target, size);
	fill_table(at);
	*entries_out = (cl_uint)(size / sizeof(void *));
	*table_out = &tables[at];
	layer_list_restore();
	session_enter(WAY_LAYER);
	return CL_SUCCESS;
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
