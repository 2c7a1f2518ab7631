/*
 * A launcher such as `oclgrind` puts its own library at the front of LD_PRELOAD, where it takes
 * every call before the shim can. The order of symbols is fixed once a process has started, so the
 * process starts again, before its main(), with the shim in front.
 */
#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/shim_settings.h"
#include "shim/intercept/other_tools.h"
#include "shim/intercept/real_functions.h"

/* The entry of LD_PRELOAD, a path or a bare name, for the module that holds `address`; or NULL. */
static const char *entry_for(const void *address, const char *preloads, struct arena *arena)
{
	char *entries = arena_strdup(arena, preloads), *rest;
	Dl_info module;

	if (!entries || !address || !dladdr(address, &module))
		return NULL;
	for (char *entry = strtok_r(entries, ": ", &rest); entry;
	     entry = strtok_r(NULL, ": ", &rest))
		if (strcmp(entry,
			   strchr(entry, '/') ? module.dli_fname : basename(module.dli_fname)) == 0)
			return entry;
	return NULL;
}

static bool is_other_library_first(const char *preloads, struct arena *arena)
{
	void *global = dlopen(NULL, RTLD_LAZY);

	for (const struct watched_function *at = watched_functions; at->name; at++) {
		const void *first = dlsym(global, at->name);

		if (is_in_other_module(first) && entry_for(first, preloads, arena))
			return true;
	}
	return false;
}

__attribute__((constructor)) static void restart_with_shim_first(int argc, char **argv)
{
	const char *preloads = getenv("LD_PRELOAD");
	char program[PATH_MAX] = "";
	SCOPED_ARENA(arena);

	if (!argc || !preloads || !strpbrk(preloads, ": "))
		return;

	const void *ours = preloaded_shim();
	if (!ours || !is_other_library_first(preloads, &arena))
		return;

	const char *shim = entry_for(ours, preloads, &arena);
	const char *reordered = shim ? preload_list_with_shim(shim, preloads, &arena) : NULL;
	if (!reordered || strcmp(reordered, preloads) == 0 ||
	    readlink("/proc/self/exe", program, sizeof program - 1) < 0)
		return;
	setenv("LD_PRELOAD", reordered, 1);
	execv(program, argv);
}
