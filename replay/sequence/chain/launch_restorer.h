/*
 * Gives the selected launches of any capture, one by one, with the bytes that a full capture has
 * for them. A light capture is replayed to regenerate those bytes.
 */
#pragma once

#include "replay/sequence/replayer.h"

struct launch_restorer {
	/* Why the last launch's inputs, or recorded results, cannot be read; NULL if they can. */
	const char *no_inputs_reason, *no_results_reason;

	/* A light capture has the replayer, and a full one the lookahead. */
	struct replayer *replayer;
	struct lookahead *lookahead;
	struct arena arena;
};

/*
 * A light capture is replayed on the device that a replay would choose. If there is none, it is
 * replayed on `device`, which is a value of --device or NULL. The restorer must be zeroed. Call
 * launch_restorer_close() even after a failure.
 */
int launch_restorer_begin(struct launch_restorer *restorer, struct reader *reader,
			  const struct catalog *catalog, const char *device,
			  const struct selection *selection, struct error *err);
/* Returns 1, or 0 after the last launch, or -1. The launch's bytes last until the next call. */
int launch_restorer_next(struct launch_restorer *restorer, struct command *launch,
			 struct arena *arena, struct error *err);
void launch_restorer_close(struct launch_restorer *restorer);
