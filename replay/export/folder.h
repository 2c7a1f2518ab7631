/*
 * The folder that an export fills. Nothing is written outside it, whatever the names are and
 * whatever links it already holds. The folder is made when the first file is written. If it is not
 * empty, the new files wait in a hidden folder until all are written, and then replace only files
 * of an earlier export.
 */
#pragma once

#include "lib/base/arena.h"
#include "lib/base/error.h"
#include "lib/store/records.h"

struct folder {
	const char *path;
	uint64_t files, bytes;
	/* The hidden folder, or NULL; and the names of its files, which are numbered there. */
	char *staging, **names;
	struct arena arena;
};

/* `path` must be free or an empty folder. With `force`, it may be any folder. */
int folder_claim(struct folder *folder, const char *path, bool force, struct error *err);
/* `name` is relative, and the folders in it are made. */
int folder_put(struct folder *folder, const char *name, struct bytes bytes, struct error *err);
/* Puts the files in place, if the export `is_whole`. The counts stay valid. */
int folder_close(struct folder *folder, bool is_whole, struct error *err);
