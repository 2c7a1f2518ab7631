/* The files of a recording: checking their names, and finding out which were written. */
#pragma once

#include "lib/base/shim_settings.h"

struct capture_files {
	const char **items;
	size_t count;
	/* Processes that used OpenCL and could make no capture. */
	size_t failures;
};

/*
 * Checks that captures can be written, and that an earlier recording of that name may be replaced.
 * The shim removes that when it makes the first capture. Sets `settings->recording`.
 */
int capture_files_prepare(struct shim_settings *settings, struct arena *arena, struct error *err);
/* The pattern for the shim, which holds wherever the command changes its directory to. */
const char *capture_files_absolute_pattern(const char *pattern, struct arena *arena);
/* The captures that joined the roster, relative to the working directory if they lie in it. */
struct capture_files capture_files_listed(const char *capture_list, struct arena *arena);
/* Adds the captures of the recording that are not on the roster, which only its owner can write. */
void capture_files_add_unlisted(struct capture_files *captures,
				const struct shim_settings *settings, struct arena *arena);
