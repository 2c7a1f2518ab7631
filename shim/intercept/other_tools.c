/* Looks through the loaded modules for layers, and for libraries that define OpenCL functions. */
#include "shim/intercept/other_tools.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "shim/call.h"
#include "shim/capture/private_fds.h"
#include "shim/capture/session.h"
#include "shim/intercept/layer.h"
#include "shim/intercept/real_functions.h"

/* Far fewer than a capture has room for. */
#define MAX_DETECTED 512

const struct watched_function watched_functions[] = {
	{"clBuildProgram", DETECTED_OPTIONS_HOOK},
	{"clCompileProgram", DETECTED_OPTIONS_HOOK},
	{"clLinkProgram", DETECTED_OPTIONS_HOOK},
	{"clCreateProgramWithSource", DETECTED_SOURCE_HOOK},
	{"clCreateCommandQueue", DETECTED_QUEUE_HOOK},
	{"clCreateCommandQueueWithProperties", DETECTED_QUEUE_HOOK},
	{0},
};

/* Filled in order and never emptied. So it needs no lock, which a fork could leave held. */
static _Atomic(struct detection *) detected[MAX_DETECTED];

struct detection {
	enum detection_kind kind;
	char value[];
};

struct modules {
	struct module {
		const char *path;
		bool is_layer;
	} * items;
	size_t count;
	struct arena *arena;
};

void other_tools_record(enum detection_kind kind, const char *value)
{
	size_t size = strlen(value) + 1;
	struct detection *own = oom_checked(malloc(sizeof *own + size));

	if (!own)
		return;
	own->kind = kind;
	memcpy(own->value, value, size);
	for (size_t i = 0; i < MAX_DETECTED; i++) {
		struct detection *other = NULL;

		if (atomic_compare_exchange_strong(&detected[i], &other, own))
			return;
		if (other->kind == kind && strcmp(other->value, value) == 0)
			break;
	}
	free(own);
}

void other_tools_update_run(struct run *run)
{
	static struct arena arena;
	const struct detection *at;

	for (size_t i = 0; i < MAX_DETECTED && (at = detected[i]); i++)
		if (!detection_exists(run, at->kind, at->value))
			detection_add(run, at->kind, at->value, &arena);
}

/* Whether the module defines or uses a symbol. Unlike dlopen(), this runs no constructors. */
static bool names_symbol(const struct dl_phdr_info *module, const char *name)
{
	const ElfW(Dyn) *entry = NULL;
	ElfW(Addr) names = 0, size = 0;

	for (size_t i = 0; i < module->dlpi_phnum; i++)
		if (module->dlpi_phdr[i].p_type == PT_DYNAMIC)
			entry = (const void *)(module->dlpi_addr + module->dlpi_phdr[i].p_vaddr);
	for (; entry && entry->d_tag != DT_NULL; entry++) {
		if (entry->d_tag == DT_STRTAB)
			names = entry->d_un.d_ptr;
		if (entry->d_tag == DT_STRSZ)
			size = entry->d_un.d_val;
	}
	/* The dynamic linker relocates the table's address only where that is writable. */
	return names &&
	       memmem((const void *)(names < module->dlpi_addr ? module->dlpi_addr + names : names),
		      size, name, strlen(name) + 1);
}

static bool is_preloaded(const char *path)
{
	const char *preloads = getenv("LD_PRELOAD");

	return preloads && strstr(preloads, basename(path));
}

static bool is_named_like_loader(const char *path)
{
	return strncmp(basename(path), "libOpenCL", strlen("libOpenCL")) == 0;
}

static int list_module(struct dl_phdr_info *info, size_t size, void *context)
{
	struct modules *modules = context;
	const char *path = info->dlpi_name;
	bool is_layer = *path && names_symbol(info, "clGetLayerInfo");

	(void)size;
	if (!*path || !(is_layer || is_preloaded(path) || is_named_like_loader(path)) ||
	    strcmp(basename(path), OUTER_LAYER_NAME) == 0)
		return 0;

	struct module *items = oom_checked(
		arena_grow(modules->arena, modules->items, modules->count, sizeof *items));
	const char *copy = items ? oom_checked(arena_strdup(modules->arena, path)) : NULL;
	if (!copy)
		return 1;
	items[modules->count++] = (struct module){copy, is_layer};
	modules->items = items;
	return 0;
}

static bool lies_in(const void *address, const char *path)
{
	Dl_info module;

	return address && dladdr(address, &module) && strcmp(module.dli_fname, path) == 0;
}

/* Intel's Intercept Layer exports nothing but OpenCL, and has the loader's file name. */
static bool is_intercept_layer(const char *path)
{
	SCOPED_ARENA(arena);
	struct bytes code = {0};

	if (is_named_like_loader(path))
		code.data = private_fds_read_file(path, MIB(64), &code.size, &arena);
	return code.data && bytes_contain(code, "CLIntercept");
}

static void record_library(const char *path, void *library)
{
	void *global = dlopen(NULL, RTLD_LAZY);

	if (is_intercept_layer(path))
		other_tools_record(DETECTED_INTERCEPT_LAYER, path);
	else if (is_named_like_loader(path))
		return;
	for (const struct watched_function *at = watched_functions; at->name; at++) {
		const void *function = dlsym(library, at->name);

		if (!lies_in(function, path))
			continue;
		other_tools_record(at->hook_kind, path);
		if (this_call.through_layer || dlsym(global, at->name) == function)
			other_tools_record(DETECTED_IN_FRONT, path);
	}
}

static void record_layer(const char *path)
{
	other_tools_record(DETECTED_LAYER, path);
	if (lies_in(layer_next_build_program(), path))
		other_tools_record(DETECTED_LAYER_BELOW, path);
	else if (this_call.through_layer && !layers_are_enclosed())
		other_tools_record(DETECTED_IN_FRONT, path);
}

void other_tools_detect(void)
{
	static atomic_bool has_run[2];
	SCOPED_ARENA(arena);
	struct modules modules = {.arena = &arena};

	if (atomic_exchange(&has_run[this_call.through_layer], true))
		return;
	if (layers_are_enclosed())
		other_tools_record(DETECTED_LAYERS_ENCLOSED, "");
	dl_iterate_phdr(list_module, &modules);
	for (size_t i = 0; i < modules.count; i++) {
		const char *path = modules.items[i].path;
		void *library =
			lies_in(detected, path) ? NULL : dlopen(path, RTLD_LAZY | RTLD_NOLOAD);

		if (!library)
			continue;
		if (modules.items[i].is_layer)
			record_layer(path);
		if (is_preloaded(path) || !modules.items[i].is_layer)
			record_library(path, library);
		dlclose(library);
	}
	dlerror();
}
