#include "replay/device/runtime.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>

#include "base/must.h"
#include "driver/describe.h"

#define MOST 64

typedef cl_int(CL_API_CALL *list_platforms)(cl_uint, cl_platform_id *, cl_uint *);

static list_platforms find_entry(void *library)
{
	static const char name[] = "clIcdGetPlatformIDsKHR";
	void *(CL_API_CALL * look_up)(const char *);
	list_platforms entry = NULL;

	*(void **)&look_up = dlsym(library, "clGetExtensionFunctionAddress");
	if (look_up)
		*(void **)&entry = look_up(name);
	if (!entry)
		*(void **)&entry = dlsym(library, name);
	return entry;
}

static void add_devices(struct runtime *runtime, cl_platform_id platform, struct arena *arena)
{
	const cl_icd_dispatch *cl = *(const cl_icd_dispatch **)platform;
	cl_device_id ids[MOST];
	cl_uint count = 0;
	char version[1024] = "";

	cl->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
	if (cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST, ids, &count) != CL_SUCCESS)
		return;
	for (cl_uint i = 0; i < MIN(count, MOST); i++)
		*APPEND(arena, runtime->devices, runtime->device_count) =
			(struct runtime_device){cl, platform, ids[i], opencl_version(version)};
}

static const char *real_path(void *library, const char *name, struct arena *arena)
{
	struct link_map *map;
	char path[PATH_MAX];
	bool known = dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 && realpath(map->l_name, path);

	return must(arena_strdup(arena, known ? path : name));
}

int runtime_load(struct runtime *runtime, const char *library, struct arena *arena,
		 struct error *err)
{
	void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);

	*runtime = (struct runtime){.path = library};
	if (!handle)
		return fail(err, "%s", dlerror());
	runtime->path = real_path(handle, library, arena);

	list_platforms entry = find_entry(handle);
	cl_platform_id platforms[MOST];
	cl_uint count = 0;
	if (!entry)
		return fail(err, "it is not an OpenCL driver");
	if (entry(0, NULL, &count) != CL_SUCCESS || !count ||
	    entry(MIN(count, MOST), platforms, NULL) != CL_SUCCESS)
		return fail(err, "it offers no platform");
	for (cl_uint i = 0; i < MIN(count, MOST); i++)
		add_devices(runtime, platforms[i], arena);
	return runtime->device_count ? 0 : fail(err, "it offers no device");
}
