/*
 * Embeds the files that a source's #include lines can reach. It errs towards too many: every
 * branch of an #if counts, and every definition of a macro that names a file.
 */
#pragma once

#include "lib/base/arena.h"
#include "lib/store/records.h"

#define MAX_INCLUDED_FILE_SIZE MIB(256)

/* How included files are found and read. */
struct include_files {
	/* NULL on failure. */
	char *(*read)(const char *file, size_t limit, size_t *size, struct arena *arena);
	/* The file that stands for a path at which a compiler looks, or NULL. Unset, the path does.
	 */
	const char *(*locate)(void *context, const char *path);
	void *context;
};

/* Adds the INPUT_FILE and INPUT_DIRECTORY inputs that the build lacks. The arena may fail. */
void includes_embed(struct build *build, struct include_files files, struct arena *arena);
