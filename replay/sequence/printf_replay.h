/*
 * The replayer's part in comparing printed text: it runs the recorded side of a launch again, in a
 * second replayer with no SIDE options. See lib/compare/printf_text.h for the comparison.
 */
#pragma once

#include "lib/clc/printf/printf_usage.h"
#include "replay/sequence/replayer.h"

/* Zeroed, nothing has been opened yet. */
struct printf_replay {
	struct printf_cache printf_cache;
	/* All drivers, if --icd hides the recording device. */
	struct catalog installed;
	bool has_looked_for_installed;
	/* The second replayers, for the devices of the replay's own catalog and of `installed`. */
	struct replayer *references[2];
	struct arena arena;
};

/*
 * Completes the verdict on a launch. `recorded` is the command with its recorded inputs. Each
 * launch that has run must come here, since a program-scope variable may need it on the recorded
 * side too.
 */
int printf_replay_judge(struct replayer *replayer, const struct command *recorded,
			struct launch_result *result, struct arena *arena, struct error *err);
void printf_replay_free(struct printf_replay *printed);
