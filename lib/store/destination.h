/*
 * The rule for every file that a command writes: --force replaces only an earlier output of the
 * same kind, and only once the new one is written.
 */
#pragma once

#include <stdbool.h>

#include "lib/base/arena.h"
#include "lib/base/error.h"

struct output_kind {
	/* "a capture" */
	const char *noun;
	bool (*matches)(const char *path);
};

extern const struct output_kind capture_kind;

/* Whether a text occurs in the first kilobyte of a regular file. */
bool file_head_has(const char *path, const char *text);

/* Fails if `path` is taken, unless `force` is set and the file is of that kind or empty. */
int destination_check(const char *path, const struct output_kind *kind, bool force,
		      struct error *err);
/* The name to write to: `path` itself if that is free, else a new name beside it. */
const char *destination_temp_path(const char *path, struct arena *arena);
/* Puts the draft in the place of `path` if it is whole, and else removes it. */
int destination_commit(const char *path, const char *temp_path, bool is_whole, struct error *err);
