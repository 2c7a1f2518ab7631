/*
 * The folder that an export fills. Nothing is written outside it, whatever the names are and
 * whatever links it already holds. It is made with its first file.
 */
#pragma once

#include "base/error.h"
#include "store/records.h"

struct folder {
	const char *path;
	uint64_t files, bytes;
};

/* Fails if `path` is taken by other than an empty folder; with `force`, by other than a folder. */
int folder_claim(struct folder *folder, const char *path, bool force, struct error *err);
/* `name` is relative, and the folders in it are made. A file of that name is replaced. */
int folder_put(struct folder *folder, const char *name, struct bytes bytes, struct error *err);
