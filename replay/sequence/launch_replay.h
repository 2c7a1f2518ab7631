/* One run of a launch in one worker, and the verdict on that run. */
#pragma once

#include "replay/sequence/replayer_private.h"

/* A launch, over all the attempts at it. */
struct launch_replay {
	struct replayer *replayer;
	struct launch_result *result;
	struct kernel_history *record;
	struct prepared_launch launch;
	struct setup setup;
	/* The first execution, if the pipeline has sent it and it has not been collected yet. */
	struct pipelined_launch *pipelined;
	/* The latest execution. */
	struct execution execution;
	/* Why a match would prove nothing, apart from the recipe's reason; or NULL. */
	const char *untested;
	struct arena *arena;
};

/* Executes the launch, and fills in the result's verdict and outputs. `variation` may be NULL. */
int execute_and_judge(struct launch_replay *replay, const struct variation *variation,
		      struct error *err);
void result_skip(struct launch_result *result, const char *reason);
