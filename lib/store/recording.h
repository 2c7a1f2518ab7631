/*
 * A recording is the captures of all processes of one run: run.db, run.2.db, run.3.db and so on.
 *
 * A name alone does not make a file part of a recording. run.2.db may be left from an earlier run,
 * or be the user's own name for another recording, as with `-o run.%r.db`. So a capture holds the
 * number that the shim put into its name (run.process), and the id that `record` gave all its
 * processes (run.recording). A plain preload gives no id, and format 1 has neither field. Then the
 * start times, the ranks and the options must agree. `replay -o` of several processes writes such a
 * set of files too.
 */
#pragma once

#include <stdbool.h>

#include "lib/base/arena.h"

struct recording {
	/* The existing captures, in the order of their numbers. Some may be unreadable. */
	char **paths;
	size_t count;
	/*
	 * How many captures after the first have launches, and how many such captures are missing.
	 */
	uint64_t launchers, missing;
	/* The first numbered name that no file has. */
	char *unused_path;
};

/*
 * Finds the captures that a name on a command line stands for; there is at least one. run.db is the
 * whole recording, and run.2.db is that process alone. run.1.db, unless such a file exists, is the
 * first process alone. False when memory runs out.
 */
bool recording_find(struct recording *recording, const char *name, struct arena *arena);

/*
 * Finds the files that a new recording into `first` replaces, with `first` last. They are the
 * captures that the shim gave these names before `start_ns`, which is the new recording's start and
 * id, in nanoseconds since 1970. False when memory runs out.
 */
bool recording_find_earlier(struct recording *earlier, const char *first, uint64_t start_ns,
			    struct arena *arena);
