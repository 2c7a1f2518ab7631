/* Rewrites OPENCL_LAYERS as: the shim, the user's layers, the outer layer. */
#include "shim/intercept/layer_list.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/shim_settings.h"
#include "shim/intercept/layer.h"
#include "shim/intercept/real_functions.h"

void layer_list_restore(void)
{
	const char *now = getenv("OPENCL_LAYERS"), *whole = getenv(SETTING_LAYERS);

	if (now && whole && strncmp(whole, now, strlen(now)) == 0 && whole[strlen(now)] == ':')
		setenv("OPENCL_LAYERS", whole, 1);
}

/* The entries of `list` that are not cldiverge's, each after a colon. NULL when memory runs out. */
static const char *users_layers(const char *list, struct arena *arena)
{
	char *entries = arena_strdup(arena, list), *rest;
	const char *layers = "";

	for (char *entry = entries ? strtok_r(entries, ":", &rest) : NULL; entry && layers;
	     entry = strtok_r(NULL, ":", &rest))
		if (!strstr(basename(entry), "libcldiverge"))
			layers = arena_printf(arena, "%s:%s", layers, entry);
	return layers;
}

/* The outer layer's path after a colon; "" if it is not installed, or if its path has a colon. */
static const char *outer_layer(const char *shim, struct arena *arena)
{
	char real[PATH_MAX];
	const char *folder = realpath(shim, real) ? path_directory(real, arena) : NULL;
	const char *entry = folder ? arena_printf(arena, ":%s/" OUTER_LAYER_NAME, folder) : NULL;

	return entry && !strchr(folder, ':') && access(entry + 1, R_OK) == 0 ? entry : "";
}

/* `record` cannot do this itself, since a launcher that it runs may add a layer anywhere. */
__attribute__((constructor)) static void enclose_users_layers(void)
{
	const char *list = getenv(SETTING_LAYERS) ? getenv("OPENCL_LAYERS") : NULL;
	SCOPED_ARENA(arena);
	const char *layers = list ? users_layers(list, &arena) : NULL;
	const void *shim = layers && *layers ? preloaded_shim() : NULL;
	Dl_info module;

	if (!shim || !dladdr(shim, &module))
		return;
	list = arena_printf(&arena, "%s%s%s", module.dli_fname, layers,
			    outer_layer(module.dli_fname, &arena));
	if (list && setenv(SETTING_LAYERS, list, 1) == 0)
		setenv("OPENCL_LAYERS", list, 1);
}
