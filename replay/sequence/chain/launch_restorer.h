/* Launches of a light capture, with the bytes that a full capture would have for them. */
#pragma once

#include "replay/sequence/replayer.h"

struct launch_restorer {
	/* Why the launch's inputs, or its recorded results, cannot be read; NULL if they can. */
	const char *no_inputs_reason, *no_outputs_reason;

	/* One for a light capture, the other for a full one. */
	struct replayer *replayer;
	struct lookahead *lookahead;
	struct arena arena;
};

/*
 * Gives the selected launches of any capture, one after the other. A light one is replayed for
 * that, on the device that a replay would choose, and else on `device` (as --device gives it, or
 * NULL). The restoration must have been zeroed, and launch_restorer_close() must follow in any
 * case. launch_restorer_next() returns 1, or 0 after the last, or -1; each launch can be read until
 * the next call.
 */
int launch_restorer_begin(struct launch_restorer *restorer, struct reader *reader,
			  const struct catalog *catalog, const char *device,
			  const struct selection *selection, struct error *err);
int launch_restorer_next(struct launch_restorer *restorer, struct command *launch,
			 struct arena *arena, struct error *err);
void launch_restorer_close(struct launch_restorer *restorer);
