/*
 * Regenerates the results that a light capture has only digests of. They are taken from whichever
 * run gives those digests: the replay's own, or one that is as close to the recording as this
 * machine allows, which is called the reference.
 */
#pragma once

#include "replay/sequence/replayer.h"

struct light {
	struct course *course;
	struct side side;
	struct replayer *reference;
	/* Whether the replay is itself such a run, and needs the reference only to retry. */
	bool is_own_reference;
	bool has_lost_any;

	/* The launch in hand, as recorded; and why the reference did not give its results. */
	const struct command *launch;
	const struct kernel *kernel;
	bool is_tried;
	const char *trouble;
	struct arena trial_arena, arena;
};

/* NULL on failure. */
struct light *light_open(struct replayer *replayer, struct error *err);
void light_close(struct light *light);

/* For each launch, once the course has reached it. */
int light_begin(struct light *light, const struct command *launch, const struct kernel *kernel,
		struct error *err);
/* For each run of it in the replay, before that is judged. */
int light_learn(struct light *light, const struct launch_result *result, struct error *err);
/*
 * Says in `result` why its inputs or recorded results cannot be read, if so. Returns what to tell
 * launches that need them, or NULL.
 */
const char *light_end(struct light *light, struct launch_result *result, struct notes *notes);
