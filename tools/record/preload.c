/* Finds the shim's libraries, and puts them into LD_PRELOAD and OPENCL_LAYERS. */
#include "tools/record/preload.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/file.h"
#include "lib/base/shim_settings.h"
#include "lib/util/util.h"

#define SHIM_NAME "libcldiverge.so"
#define LIBC_HOOKS_NAME "libcldiverge-libc.so"

static char *resolved(const char *path, struct arena *arena)
{
	char *real = realpath(path, NULL), *copy = arena_strdup(arena, real);

	free(real);
	return copy;
}

/* The relative path from bindir to libdir, as they were configured. */
static const char *relative_libdir(struct arena *arena)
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

/* Looks beside the command, then in libdir relative to the command, then in libdir itself. */
static const char *find_shim(struct arena *arena, struct error *err)
{
	const char *self = resolved("/proc/self/exe", arena);
	const char *home = self ? must(path_directory(self, arena)) : INSTALLED_BINDIR;
	const char *places[] = {
		home,
		must(arena_printf(arena, "%s/%s", home, relative_libdir(arena))),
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

/*
 * LD_PRELOAD cannot quote a colon or a space, so such a path is replaced by a symbolic link in
 * `scratch`. NULL on failure.
 */
static const char *without_separators(const char *library, const char *scratch, struct arena *arena,
				      struct error *err)
{
	const char *link = must(arena_printf(arena, "%s/%s", scratch, basename(library)));

	if (!strpbrk(library, ": "))
		return library;
	if (symlink(library, link) == 0)
		return link;
	error_set(err, "%s: %s", link, strerror(errno));
	return NULL;
}

void preload_keep(const char *variable, const char *value)
{
	SCOPED_ARENA(arena);

	setenv(must(arena_printf(&arena, SETTING_RESTORE "%s", variable)), value, 1);
}

static void prepend(const char *variable, const char *entry, struct arena *arena)
{
	const char *old = getenv(variable);

	setenv(variable, old && *old ? must(arena_printf(arena, "%s:%s", entry, old)) : entry, 1);
	preload_keep(variable, must(arena_printf(arena, "%s:", entry)));
}

/* `env LD_PRELOAD=tool.so app` would drop the shim, so the shim is added to that argument. */
static void keep_through_env(char **command, const char *ours, struct arena *arena)
{
	static const char stem[] = "LD_PRELOAD=";
	const size_t length = strlen(stem);

	if (strcmp(basename(command[0]), "env") != 0)
		return;
	for (char **word = command + 1; *word && strchr(*word, '='); word++)
		if (strncmp(*word, stem, length) == 0 && (*word)[length])
			*word = must(arena_printf(
				arena, "%s%s", stem,
				(char *)must(preload_list_with_shim(ours, *word + length, arena))));
}

int preload_prepare(char **command, const char *scratch, struct arena *arena, struct error *err)
{
	const char *shim = find_shim(arena, err);

	if (!shim)
		return -1;

	const char *folder = must(path_directory(shim, arena));
	const char *hooks = must(arena_printf(arena, "%s/" LIBC_HOOKS_NAME, folder));
	if (access(hooks, R_OK) < 0)
		return fail(err, "cannot find %s; is cldiverge installed whole?", hooks);
	shim = without_separators(shim, scratch, arena, err);
	if (!shim)
		return -1;
	hooks = without_separators(hooks, scratch, arena, err);
	if (!hooks)
		return -1;

	const char *ours = must(arena_printf(arena, "%s:%s", shim, hooks));
	setenv("LD_PRELOAD", must(preload_list_with_shim(ours, getenv("LD_PRELOAD"), arena)), 1);
	preload_keep("LD_PRELOAD", must(arena_printf(arena, "%s:", ours)));
	keep_through_env(command, ours, arena);
	/* Otherwise an application built with AddressSanitizer refuses to start. */
	prepend("ASAN_OPTIONS", "verify_asan_link_order=0", arena);
	/* The first layer is next to the driver, where it sees what all the others did. */
	prepend("OPENCL_LAYERS", shim, arena);
	setenv(SETTING_LAYERS, must(getenv("OPENCL_LAYERS")), 1);
	return 0;
}
