/*
 * The rule for every file that a command writes: --force replaces only an earlier output of the
 * same kind, and only once the new output is complete. A mistyped name must never cost a capture.
 */
#pragma once

#include <stdbool.h>

#include "lib/base/arena.h"
#include "lib/base/error.h"

struct output_kind {
	/* For messages: "a capture". */
	const char *noun;
	/* Whether an existing file is of this kind. */
	bool (*matches)(const char *path);
};

extern const struct output_kind capture_kind;

/* Whether a text occurs in the first kilobyte of a regular file. */
bool file_head_has(const char *path, const char *text);
/*
 * For an output that is replaced without --force: whether `path` is a regular file with data, but
 * without the text that marks such an output.
 */
bool file_holds_other_data(const char *path, const char *mark);

/* Fails if `path` exists, unless `force` is set and the file is of that kind or empty. */
int destination_check(const char *path, const struct output_kind *kind, bool force,
		      struct error *err);
/* The name to write to: `path` if it is free, else a name beside it. NULL when memory runs out. */
const char *destination_temp_path(const char *path, struct arena *arena);
/*
 * Renames `temp_path` to `path` if `is_whole`, and else removes it. Does nothing if they are equal.
 */
int destination_commit(const char *path, const char *temp_path, bool is_whole, struct error *err);
