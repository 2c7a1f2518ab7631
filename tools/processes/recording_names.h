/* The captures that the names on a command line stand for. See lib/store/recording.h. */
#pragma once

#include "lib/base/selection.h"
#include "lib/store/reader.h"
#include "lib/store/recording.h"
#include "replay/runner/side.h"

/*
 * The recording of each name, for a subcommand that compares them. If a later process of a
 * recording is named too, as in `run.db run.2.db`, the user is comparing processes, and run.db
 * stands for the first process alone.
 */
struct recording *recordings_named(char *const *names, size_t count, struct arena *arena);
/*
 * The captures of all names in one list. Expanding a name adds no file that is listed already. An
 * incomplete recording is reported, and adds the name of a missing file, so that opening it fails.
 */
struct recording recordings_joined(char *const *names, size_t count, struct arena *arena);
struct recording recording_named(const char *name, struct arena *arena);
/*
 * For a subcommand that works on single launches: the first capture that has a selected launch, or
 * else the first of all. Tells the user if another capture has one too.
 */
const char *recording_capture_with(const struct recording *recording,
				   const struct selection *selection);
/* Whether the capture has a selected launch, or is too damaged to tell. */
bool may_have_launch(struct reader *reader, const struct selection *selection);

/* check_options_match() for all processes of these recordings together. */
int recordings_refuse_unmatched(char *const *names, size_t count, const struct selection *selection,
				const struct side *side, struct error *err);

/* What to say of a recording that lacks captures. */
const char *recording_missing_text(const struct recording *recording, struct arena *arena);
