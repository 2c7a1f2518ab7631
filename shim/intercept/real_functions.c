/* Builds a dispatch table with dlsym() for each module that calls the shim. */
#include "shim/intercept/real_functions.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/driver/entry_points.h"

/*
 * The functions for one calling module. Without a loader in the global scope, each module has the
 * loader that it was linked to, and a Python process can hold several. The list of bindings only
 * grows, so it needs no lock.
 */
struct binding {
	/* The addresses of the calling code. */
	uintptr_t start, size;
	cl_icd_dispatch functions;
	struct binding *next;
};

static _Atomic(struct binding *) bindings;
static _Thread_local const cl_icd_dispatch *override;

/* The base address of the module that holds `address`; NULL if no module does. */
static const void *module_of(const void *address)
{
	Dl_info module;

	return address && dladdr(address, &module) ? module.dli_fbase : NULL;
}

bool is_in_shim(const void *address)
{
	return module_of(address) == module_of(&bindings);
}

bool is_in_other_module(const void *address)
{
	const void *module = module_of(address);

	return module && module != module_of(&bindings);
}

const void *preloaded_shim(void)
{
	/* With -Bsymbolic, RTLD_DEFAULT would look in the shim first. */
	const void *ours = dlsym(dlopen(NULL, RTLD_LAZY), "clDeinitLayer");

	dlerror();
	return is_in_other_module(ours) ? NULL : ours;
}

/* Opens a library if OpenCL is found through it, and not the shim again. Otherwise returns NULL. */
static void *open_provider(const char *path, int mode)
{
	void *library = path && *path ? dlopen(path, RTLD_LAZY | mode) : NULL;

	if (!library || is_in_other_module(dlsym(library, "clGetPlatformIDs")))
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
	if (!library && !dlsym(RTLD_NEXT, "clGetPlatformIDs"))
		library = open_provider("libOpenCL.so.1", 0);
	return library;
}

static void *look_up(void *library, const char *name)
{
	void *function = dlsym(library, name);

	return is_in_other_module(function) ? function : NULL;
}

static void fill_gaps(cl_icd_dispatch *table, void *library)
{
#define RESOLVE(name, ...) \
	table->name = table->name ? table->name : (__typeof__(table->name))look_up(library, #name);
	ENTRY_POINTS(RESOLVE, RESOLVE)
	RESOLVE(clSVMFree, )
	RESOLVE(clUnloadCompiler, )
}

/*
 * RTLD_NEXT is searched before any loader is opened. A tool that poses as the loader opens the real
 * loader, which RTLD_NEXT would then find first.
 */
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

/* Widens a binding from the address in `start` to the segment that holds it. */
static int find_segment(struct dl_phdr_info *module, size_t size, void *context)
{
	struct binding *binding = context;

	(void)size;
	for (const ElfW(Phdr) *at = module->dlpi_phdr; at < module->dlpi_phdr + module->dlpi_phnum;
	     at++)
		if (at->p_type == PT_LOAD &&
		    binding->start - (module->dlpi_addr + at->p_vaddr) < at->p_memsz) {
			binding->start = module->dlpi_addr + at->p_vaddr;
			binding->size = at->p_memsz;
			return 1;
		}
	return 0;
}

static const cl_icd_dispatch *bind_caller(const void *caller)
{
	static const cl_icd_dispatch nothing;
	struct binding *binding = calloc(1, sizeof *binding);

	if (!binding)
		return &nothing;
	*binding = (struct binding){(uintptr_t)caller, .size = 1};
	if (look_up(RTLD_NEXT, "clGetPlatformIDs") && !bindings)
		*binding = (struct binding){.size = UINTPTR_MAX};
	else
		dl_iterate_phdr(find_segment, binding);
	resolve(&binding->functions, caller);
	binding->next = bindings;
	while (!atomic_compare_exchange_weak(&bindings, &binding->next, binding))
		continue;
	return &binding->functions;
}

const cl_icd_dispatch *real_functions_for_caller(const void *caller)
{
	const cl_icd_dispatch *functions = override;

	override = NULL;
	for (const struct binding *at = bindings; at && !functions; at = at->next)
		if ((uintptr_t)caller - at->start < at->size)
			functions = &at->functions;
	return functions ? functions : bind_caller(caller);
}

void real_functions_override(const cl_icd_dispatch *functions)
{
	override = functions;
}

const cl_icd_dispatch *real_functions_of_library(const char *library)
{
	void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
	cl_icd_dispatch *functions = handle ? calloc(1, sizeof *functions) : NULL;

	if (functions)
		fill_gaps(functions, handle);
	return functions;
}

bool real_function_is_visible(const char *name, const void *caller)
{
	Dl_info module;
	void *library = caller && dladdr(caller, &module)
				? open_provider(module.dli_fname, RTLD_NOLOAD)
				: NULL;
	bool is_local = library && look_up(library, name);

	if (library)
		dlclose(library);
	return is_local || look_up(RTLD_NEXT, name);
}
