#include "shim/ways/next.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver/settings.h"
#include "shim/ways/entry_points.h"

bool is_foreign(const void *address)
{
	static const char anchor;
	Dl_info theirs, ours;

	return address && dladdr(address, &theirs) && dladdr(&anchor, &ours) &&
	       theirs.dli_fbase != ours.dli_fbase;
}

const void *preloaded_shim(void)
{
	/* With -Bsymbolic, RTLD_DEFAULT would look in the shim first. */
	const void *ours = dlsym(dlopen(NULL, RTLD_LAZY), "clDeinitLayer");

	dlerror();
	return is_foreign(ours) ? NULL : ours;
}

/* A handle through which OpenCL is found, and not the shim again; or NULL. */
static void *open_provider(const char *path, int mode)
{
	void *library = path && *path ? dlopen(path, RTLD_LAZY | mode) : NULL;

	if (!library || is_foreign(dlsym(library, "clGetPlatformIDs")))
		return library;
	dlclose(library);
	return NULL;
}

static int find_loader(struct dl_phdr_info *info, size_t size, void *path)
{
	const char *name = strrchr(info->dlpi_name, '/');

	(void)size;
	if (!name || strncmp(name, "/libOpenCL", strlen("/libOpenCL")) != 0)
		return 0;
	snprintf(path, FILENAME_MAX, "%s", info->dlpi_name);
	return 1;
}

/*
 * RTLD_NEXT misses a loader that came with a module, as in Python. The caller's own dependencies
 * come first, since a package may bring a loader under another name.
 */
static void *open_loader(const void *caller)
{
	char loaded[FILENAME_MAX] = "";
	void *library = NULL;
	Dl_info module;

	if (dladdr(caller, &module))
		library = open_provider(module.dli_fname, RTLD_NOLOAD);
	if (!library && dl_iterate_phdr(find_loader, loaded))
		library = open_provider(loaded, RTLD_NOLOAD);
	/* Global, as it would have been, for other preloaded libraries that look for it. */
	if (!library)
		library = open_provider(getenv(SETTING_LOADER), RTLD_GLOBAL);
	if (!library && !dlsym(RTLD_NEXT, "clGetPlatformIDs"))
		library = open_provider("libOpenCL.so.1", 0);
	return library;
}

static void *look_up(void *library, const char *name)
{
	void *function = dlsym(library, name);

	return is_foreign(function) ? function : NULL;
}

static void fill_gaps(cl_icd_dispatch *table, void *library)
{
#define RESOLVE(name, ...) \
	table->name = table->name ? table->name : (__typeof__(table->name))look_up(library, #name);
	ENTRY_POINTS(RESOLVE, RESOLVE)
	RESOLVE(clSVMFree, )
	RESOLVE(clUnloadCompiler, )
}

/* A tool that poses as the loader opens the real one, which RTLD_NEXT would then find first. */
static void resolve(cl_icd_dispatch *table, const void *caller)
{
	int saved_errno = errno;

	fill_gaps(table, RTLD_NEXT);

	void *loader = open_loader(caller);
	if (loader)
		fill_gaps(table, loader);
	dlerror();
	errno = saved_errno;
}

const cl_icd_dispatch *next_functions(const void *caller)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	static cl_icd_dispatch table;
	static atomic_bool ready;

	if (ready)
		return &table;

	cl_icd_dispatch found = {0};
	/*
	 * Outside the mutex, since another thread may come here holding the dynamic linker's
	 * lock.
	 */
	resolve(&found, caller);
	pthread_mutex_lock(&mutex);
	if (!ready)
		table = found;
	ready = true;
	pthread_mutex_unlock(&mutex);
	return &table;
}
