/*
 * A recording is the captures of all processes of one run: run.db, run.2.db, run.3.db and so on.
 *
 * A name alone does not make a file part of a recording. run.2.db may be left from an earlier run,
 * or be the user's own name for another, as with `-o run.%r.db`. So a capture holds the number that
 * the shim put into its name (run.process) and the id that `record` gave all its processes
 * (run.recording). A plain preload gives no id, and format 1 has neither; then the times of start,
 * the ranks and the options must fit. `replay -o` of several processes writes such a row too.
 */
#pragma once

#include <stdbool.h>

#include "lib/base/arena.h"

struct recording {
	/* The captures that are there, by number. They need not open. */
	char **paths;
	size_t count;
	/* How many of the captures after the first have launches; how many more should have. */
	uint64_t launchers, missing;
	/* The first name in the row that no file has. */
	char *unused_path;
};

/*
 * The captures that a name on a command line stands for; at least one. run.db is the whole
 * recording, run.2.db is that process alone, and run.1.db, unless there is such a file, is the
 * first process alone. False when memory runs out.
 */
bool recording_find(struct recording *recording, const char *name, struct arena *arena);

/*
 * The files that a new recording into `first` replaces, with `first` last: captures that the shim
 * gave these names, other than those of the new recording itself. `start_ns` is when that began, in
 * nanoseconds since 1970. False when memory runs out.
 */
bool recording_find_earlier(struct recording *earlier, const char *first, uint64_t start_ns,
			    struct arena *arena);
