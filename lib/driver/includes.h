/*
 * Embeds in a build record the files that its #include lines can reach, so that the build can be
 * repeated on another machine. It errs towards too many files: every branch of an #if counts, and
 * so does every definition of a macro that names a file.
 */
#pragma once

#include "lib/base/arena.h"
#include "lib/store/records.h"

#define MAX_INCLUDED_FILE_SIZE MIB(256)

/* How included files are found and read. */
struct include_files {
	/* Returns NULL on failure. */
	char *(*read)(const char *file, size_t limit, size_t *size, struct arena *arena);
	/* Optional: maps a path that a compiler would try to the file to read, or to NULL. */
	const char *(*locate)(void *context, const char *path);
	void *context;
};

/* Adds the INPUT_FILE and INPUT_DIRECTORY inputs that the build lacks. Check arena->failed. */
void includes_embed(struct build *build, struct include_files files, struct arena *arena);
