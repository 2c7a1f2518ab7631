/*
 * Regenerates the results that a light capture has only digests of. They are taken from whichever
 * run gives those digests: the replay's own, or one that is as close to the recording as this
 * machine allows, which is called the reference.
 */
#pragma once

#include "replay/sequence/replayer.h"

struct regenerator {
	struct memory_tracker *tracker;
	/* The devices of all drivers, if the regenerator had to load them. */
	struct catalog installed;
	struct side side;
	struct replayer *reference;
	/* Whether the replay is itself such a run, and needs the reference only to retry. */
	bool replay_is_reference;
	bool has_lost_any;

	/* The launch in hand, as recorded; and why the reference did not give its results. */
	const struct command *launch;
	const struct kernel *kernel;
	bool reference_has_run;
	const char *reason;
	struct arena launch_arena, arena;
};

/* NULL on failure. */
struct regenerator *regenerator_open(struct replayer *replayer, struct error *err);
void regenerator_close(struct regenerator *regenerator);

/* For each launch, once the course has reached it. */
int regenerator_begin_launch(struct regenerator *regenerator, const struct command *launch,
			     const struct kernel *kernel, struct error *err);
/* For each run of it in the replay, before that is judged. */
int regenerator_add_execution(struct regenerator *regenerator, const struct launch_result *result,
			      struct error *err);
/*
 * Says in `result` why its inputs or recorded results cannot be read, if so. Returns what to tell
 * launches that need them, or NULL.
 */
const char *regenerator_end_launch(struct regenerator *regenerator, struct launch_result *result,
				   struct notes *notes);
