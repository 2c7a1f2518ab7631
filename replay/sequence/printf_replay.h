/*
 * The replayer's part in comparing printed text. A capture does not hold what kernels printed, so
 * the recorded side of a launch is executed again, in a second replayer without SIDE options.
 * lib/compare/printf_text.h has the comparison.
 */
#pragma once

#include "lib/clc/printf/printf_usage.h"
#include "replay/sequence/replayer.h"

/* Zeroed, nothing has been opened yet. */
struct printf_replay {
	struct printf_cache printf_cache;
	/* The second replayers: on the replay's own catalog, and on replayer_all_devices(). */
	struct replayer *references[2];
	struct arena arena;
};

/*
 * Completes the verdict on a launch. `recorded` is the command with its recorded inputs. Call it
 * for every launch that has run, since program-scope variables need each launch on the recorded
 * side too.
 */
int printf_replay_judge(struct replayer *replayer, const struct command *recorded,
			struct launch_result *result, struct arena *arena, struct error *err);
void printf_replay_free(struct printf_replay *state);
