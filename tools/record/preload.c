#include "tools/record/preload.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/must.h"
#include "driver/settings.h"

#define SHIM_NAME "libcldiverge.so"

static const char *const loader_names[] = {"libOpenCL.so.1", "libOpenCL.so"};

static char *resolved(const char *path, struct arena *arena)
{
	char *real = realpath(path, NULL), *copy = arena_strdup(arena, real);

	free(real);
	return copy;
}

/* From bindir to libdir, as they were configured. */
static const char *way_to_libdir(struct arena *arena)
{
	const char *from =
		must(arena_printf(arena, "%s/", path_normalize("/", INSTALLED_BINDIR, arena)));
	const char *to =
		must(arena_printf(arena, "%s/", path_normalize("/", INSTALLED_LIBDIR, arena)));
	size_t shared = 0;

	for (size_t i = 0; from[i] && from[i] == to[i]; i++)
		if (from[i] == '/')
			shared = i + 1;
	to += shared;
	for (from += shared; *from; from++)
		if (*from == '/')
			to = must(arena_printf(arena, "../%s", to));
	return to;
}

static const char *find_shim(struct arena *arena, struct error *err)
{
	const char *self = resolved("/proc/self/exe", arena);
	const char *home = self ? must(path_directory(self, arena)) : INSTALLED_BINDIR;
	const char *places[] = {
		home,
		must(arena_printf(arena, "%s/%s", home, way_to_libdir(arena))),
		INSTALLED_LIBDIR,
	};

	for (size_t i = 0; i < COUNT_OF(places); i++) {
		const char *shim =
			resolved(must(arena_printf(arena, "%s/" SHIM_NAME, places[i])), arena);

		if (shim)
			return shim;
	}
	error_set(err, "cannot find " SHIM_NAME " in %s; is cldiverge installed whole?", places[1]);
	return NULL;
}

static const char *link_in(const char *directory, const char *name, const char *target,
			   struct arena *arena, struct error *err)
{
	const char *path = must(arena_printf(arena, "%s/%s", directory, name));

	if (symlink(target, path) == 0)
		return path;
	error_set(err, "%s: %s", path, strerror(errno));
	return NULL;
}

static void prepend(const char *variable, const char *entry, struct arena *arena)
{
	const char *old = getenv(variable);

	setenv(variable, old && *old ? must(arena_printf(arena, "%s:%s", entry, old)) : entry, 1);
}

/* Loaders do nothing until they are called, so opening one is harmless. */
static const char *loader_path(const char *name, struct arena *arena)
{
	void *library = dlopen(name, RTLD_LAZY);
	struct link_map *map = NULL;

	if (!library)
		return NULL;
	dlinfo(library, RTLD_DI_LINKMAP, &map);

	/* Under another `record`, this is the stand-in already. */
	const char *path =
		map && !dlsym(library, "clInitLayer") ? resolved(map->l_name, arena) : NULL;
	dlclose(library);
	return path;
}

/* An application that uses dlopen and dlsym meets a loader without layers in no other way. */
static int stand_in_if_needed(const char *shim, const char *scratch, struct arena *arena,
			      struct error *err)
{
	const char *loaders[COUNT_OF(loader_names)], *real = NULL;
	bool needed = false;

	for (size_t i = 0; i < COUNT_OF(loader_names); i++) {
		loaders[i] = loader_path(loader_names[i], arena);
		needed |= loaders[i] && !file_mentions(loaders[i], "OPENCL_LAYERS");
		real = real ? real : loaders[i];
	}
	if (!needed)
		return 0;
	for (size_t i = 0; i < COUNT_OF(loader_names); i++)
		if (loaders[i] && !link_in(scratch, loader_names[i], shim, arena, err))
			return -1;
	setenv(SETTING_LOADER, real, 1);
	prepend("LD_LIBRARY_PATH", scratch, arena);
	return 0;
}

/* `env LD_PRELOAD=tool.so app` would put the tool in the shim's place. */
static void keep_through_env(char **command, const char *shim, struct arena *arena)
{
	static const char stem[] = "LD_PRELOAD=";
	const size_t length = strlen(stem);

	if (strcmp(basename(command[0]), "env") != 0)
		return;
	for (char **word = command + 1; *word && strchr(*word, '='); word++)
		if (strncmp(*word, stem, length) == 0 && (*word)[length])
			*word = must(arena_printf(
				arena, "%s%s", stem,
				(char *)must(preloads_led_by(shim, *word + length, arena))));
}

int preload_prepare(char **command, const char *scratch, struct arena *arena, struct error *err)
{
	const char *shim = find_shim(arena, err);

	/* LD_PRELOAD has no way to quote its separators. */
	if (shim && strpbrk(shim, ": "))
		shim = link_in(scratch, SHIM_NAME, shim, arena, err);
	if (!shim || stand_in_if_needed(shim, scratch, arena, err) < 0)
		return -1;
	setenv("LD_PRELOAD", must(preloads_led_by(shim, getenv("LD_PRELOAD"), arena)), 1);
	keep_through_env(command, shim, arena);
	/* Otherwise an application built with AddressSanitizer refuses to start. */
	prepend("ASAN_OPTIONS", "verify_asan_link_order=0", arena);
	/* The first layer is next to the driver, where it sees what all the others did. */
	prepend("OPENCL_LAYERS", shim, arena);
	setenv(SETTING_LAYERS, must(getenv("OPENCL_LAYERS")), 1);
	return 0;
}
