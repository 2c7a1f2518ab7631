/*
 * Regenerates the results of which a light capture has only digests.
 *
 * Any execution will do whose bytes have the recorded digests. If the replay runs unchanged on the
 * recording device, its own execution is tried first. Otherwise a second replayer, the *reference*,
 * executes each launch with the recorded flags, on the recording device or on the closest one that
 * this machine has. If no execution gives the digests, the results are *lost*, and so are the
 * inputs of the launches that need them.
 */
#pragma once

#include "replay/sequence/replayer.h"

struct regenerator {
	struct memory_tracker *tracker;
	/* The reference's side, which changes nothing but perhaps the device. */
	struct side side;
	struct replayer *reference;
	/*
	 * The replay has the device and flags of the reference, which is then needed only to try
	 * again.
	 */
	bool replay_is_reference;
	bool has_lost_any;

	/* The current launch, as it was recorded. */
	const struct command *launch;
	const struct kernel *kernel;
	bool reference_has_run;
	/* Why the reference did not give the recorded results, or NULL. */
	const char *reason;
	struct arena launch_arena, arena;
};

/* NULL on failure. */
struct regenerator *regenerator_open(struct replayer *replayer, struct error *err);
void regenerator_close(struct regenerator *regenerator);

/* Call this for each launch, after memory_tracker_follow(). */
int regenerator_begin_launch(struct regenerator *regenerator, const struct command *launch,
			     const struct kernel *kernel, struct error *err);
/* Call this for each of the replay's own executions of the launch, before it is compared. */
int regenerator_add_execution(struct regenerator *regenerator, const struct launch_result *result,
			      struct error *err);
/*
 * Sets result->lost if the launch's inputs or recorded results cannot be read. Returns the reason
 * to give for later launches that need them, or NULL.
 */
const char *regenerator_end_launch(struct regenerator *regenerator, struct launch_result *result,
				   struct notes *notes);
