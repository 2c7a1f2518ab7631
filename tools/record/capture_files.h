/* The files of a recording: checking their names, and finding out which were written. */
#pragma once

#include "lib/base/shim_settings.h"

struct capture_files {
	const char **items;
	size_t count;
	/* How many processes used OpenCL but could not write a capture. */
	size_t lost;
};

/*
 * Checks that captures can be written, and that an earlier recording of that name may be replaced.
 * The shim removes the earlier recording when it makes the first capture. Sets
 * `settings->recording`.
 */
int capture_files_prepare(struct shim_settings *settings, struct arena *arena, struct error *err);
/* Makes the output pattern absolute, so that it holds if the command changes its directory. */
const char *capture_files_absolute_pattern(const char *pattern, struct arena *arena);
/* The captures in the list file. Paths within the working directory are made relative. */
struct capture_files capture_files_listed(const char *capture_list, struct arena *arena);
/*
 * Adds the recording's captures that are not in the list file, to which processes of other users
 * cannot write.
 */
void capture_files_add_unlisted(struct capture_files *captures,
				const struct shim_settings *settings, struct arena *arena);
