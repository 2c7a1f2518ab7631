/* The way in for OPENCL_LAYERS, which also reaches applications that use dlopen and dlsym. */
#include <stdlib.h>
#include <string.h>

#include "base/macro.h"
#include "shim/capture/session.h"
#include "shim/hooks/hooks.h"
#include "shim/objects/build.h"
#include "shim/ways/parameters.h"

/* From cl_layer.h, which older headers lack. */
#define LAYER_API_VERSION 0x4240
#define LAYER_NAME 0x4241
#define LAYER_API_VERSION_100 100

static cl_icd_dispatch below;

#define HOOKED(name, result, ...) \
	static result layer_##name(PARAMETERS(__VA_ARGS__)) \
	{ \
		if (!call_enter(&below, #name, true)) \
			return below.name(ARGUMENTS(__VA_ARGS__)); \
		result answer = hook_##name(ARGUMENTS(__VA_ARGS__)); \
		call_leave(); \
		return answer; \
	}

ENTRY_POINTS(HOOKED, DECLARE_NOTHING)

static void layer_clSVMFree(cl_context context, void *pointer)
{
	if (call_enter(&below, "clSVMFree", true)) {
		hook_clSVMFree(context, pointer);
		call_leave();
	} else {
		below.clSVMFree(context, pointer);
	}
}

/* A build that came in by a symbol passes here too, after whatever tools lie in between. */
static cl_int watch_build(cl_program program, cl_uint count, const cl_device_id *devices,
			  const char *options, program_callback *callback, void *data)
{
	build_note_passed(options);
	return layer_clBuildProgram(program, count, devices, options, callback, data);
}

static cl_int watch_compile(cl_program program, cl_uint count, const cl_device_id *devices,
			    const char *options, cl_uint header_count, const cl_program *headers,
			    const char **names, program_callback *callback, void *data)
{
	build_note_passed(options);
	return layer_clCompileProgram(program, count, devices, options, header_count, headers,
				      names, callback, data);
}

static cl_program watch_link(cl_context context, cl_uint count, const cl_device_id *devices,
			     const char *options, cl_uint input_count, const cl_program *inputs,
			     program_callback *callback, void *data, cl_int *status)
{
	build_note_passed(options);
	return layer_clLinkProgram(context, count, devices, options, input_count, inputs, callback,
				   data, status);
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

/* ocl-icd cuts the variable after its first entry, so children would lose the user's own layers. */
static void mend_layer_list(void)
{
	const char *now = getenv("OPENCL_LAYERS"), *whole = getenv(SETTING_LAYERS);

	if (now && whole && strncmp(whole, now, strlen(now)) == 0 && whole[strlen(now)] == ':')
		setenv("OPENCL_LAYERS", whole, 1);
}

EXPORT cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_out,
			  const cl_icd_dispatch **table_out)
{
	static cl_icd_dispatch table;
	size_t size = MIN(entries * sizeof(void *), sizeof table);

	if (!target || !entries_out || !table_out)
		return CL_INVALID_VALUE;
	memcpy(&below, target, size);
	table = below;
#define INSTALL(name, ...) table.name = below.name ? layer_##name : NULL;
	ENTRY_POINTS(INSTALL, DECLARE_NOTHING)
	INSTALL(clSVMFree, )
	table.clBuildProgram = watch_build;
	table.clCompileProgram = watch_compile;
	table.clLinkProgram = watch_link;

	*entries_out = (cl_uint)(size / sizeof(void *));
	*table_out = &table;
	mend_layer_list();
	session_enter(WAY_LAYER);
	return CL_SUCCESS;
}

/* The Khronos loader skips a layer that lacks these two. */
EXPORT cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target,
					cl_uint *entries_out, const cl_icd_dispatch **table_out,
					const cl_ulong *properties)
{
	(void)properties;
	return clInitLayer(entries, target, entries_out, table_out);
}

EXPORT cl_int clDeinitLayer(void)
{
	return CL_SUCCESS;
}
