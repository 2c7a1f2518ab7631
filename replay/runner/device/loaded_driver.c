#include "replay/runner/device/loaded_driver.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>

#include "lib/driver/describe.h"
#include "lib/driver/entry_points.h"
#include "lib/util/util.h"

#define MAX_LISTED 64

/* cl_khr_icd 2.0 puts this into a dispatch table that must not be called through. */
#define ICD2_TAG (sizeof(intptr_t) == 8 ? (intptr_t)0x4F50454E434C3331 : (intptr_t)0x434C3331)

typedef cl_int(CL_API_CALL *list_platforms)(cl_uint, cl_platform_id *, cl_uint *);
/* Gives the function of that name, or NULL. `owner` is a platform or a library. */
typedef void *(CL_API_CALL *function_finder)(void *owner, const char *name);

static void *find_icd_function(void *library, const char *name)
{
	void *(CL_API_CALL * look_up)(const char *);

	*(void **)&look_up = dlsym(library, "clGetExtensionFunctionAddress");

	void *function = look_up ? look_up(name) : NULL;
	return function ? function : dlsym(library, name);
}

static cl_icd_dispatch *fill_dispatch(cl_icd_dispatch *table, function_finder find, void *owner)
{
#define FIND(name, ...) *(void **)&table->name = find(owner, #name);
	ENTRY_POINTS(FIND, FIND)
	FIND(clSVMFree)
#undef FIND
	return table;
}

/* The platform's own table, or `table` filled as cl_khr_icd 2.0 says; NULL if that fails. */
static const cl_icd_dispatch *icd_dispatch(void *library, cl_platform_id platform,
					   cl_icd_dispatch *table)
{
	const cl_icd_dispatch *own = *(const cl_icd_dispatch **)platform;
	cl_int(CL_API_CALL * set_data)(cl_platform_id, void *);
	function_finder find;

	if ((intptr_t)own->clGetPlatformIDs != ICD2_TAG)
		return own;
	*(void **)&find = find_icd_function(library, "clIcdGetFunctionAddressForPlatformKHR");
	*(void **)&set_data = find_icd_function(library, "clIcdSetPlatformDispatchDataKHR");
	if (!find || !set_data)
		return NULL;
	set_data(platform, fill_dispatch(table, find, platform));
	return table;
}

static void add_devices(struct loaded_driver *driver, const cl_icd_dispatch *cl,
			cl_platform_id platform, struct arena *arena)
{
	cl_device_id ids[MAX_LISTED];
	cl_uint count = 0;
	char version[1024] = "";

	cl->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
	if (cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_LISTED, ids, &count) != CL_SUCCESS)
		return;
	for (cl_uint i = 0; i < MIN(count, MAX_LISTED); i++)
		*APPEND(arena, driver->devices, driver->device_count) =
			(struct driver_device){cl, platform, ids[i], opencl_version(version)};
}

static const char *real_path(void *library, const char *name, struct arena *arena)
{
	struct link_map *map;
	char path[PATH_MAX];
	bool known = dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 && realpath(map->l_name, path);

	return must(arena_strdup(arena, known ? path : name));
}

/* Intel's GPU driver would take a binary from its cache that was built under other variables. */
static void *open_without_cache(const char *library)
{
	must_succeed(setenv("NEO_CACHE_PERSISTENT", "0", true) == 0);
	return dlopen(library, RTLD_LAZY | RTLD_LOCAL);
}

int loaded_driver_open(struct loaded_driver *driver, const char *library, struct arena *arena,
		       struct error *err)
{
	void *handle = open_without_cache(library);

	*driver = (struct loaded_driver){.path = library};
	if (!handle)
		return fail(err, "%s", dlerror());
	driver->path = real_path(handle, library, arena);

	/* A driver that is not an ICD exports the API itself, as a loader does. */
	void *icd_entry = find_icd_function(handle, "clIcdGetPlatformIDsKHR");
	list_platforms entry;
	/* These are static because the driver keeps them, and is never unloaded. */
	static cl_icd_dispatch tables[MAX_LISTED];
	cl_platform_id platforms[MAX_LISTED];
	cl_uint count = 0;
	*(void **)&entry = icd_entry ? icd_entry : dlsym(handle, "clGetPlatformIDs");
	if (!entry)
		return fail(err, "it is not an OpenCL driver");
	driver->answered = true;
	if (entry(0, NULL, &count) != CL_SUCCESS || !count ||
	    entry(MIN(count, MAX_LISTED), platforms, NULL) != CL_SUCCESS)
		return fail(err, "it offers no platform");
	for (cl_uint i = 0; i < MIN(count, MAX_LISTED); i++) {
		const cl_icd_dispatch *cl = icd_entry
						    ? icd_dispatch(handle, platforms[i], &tables[i])
						    : fill_dispatch(&tables[i], dlsym, handle);

		if (cl)
			add_devices(driver, cl, platforms[i], arena);
	}
	return driver->device_count ? 0 : fail(err, "it offers no device");
}
