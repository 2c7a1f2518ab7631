/*
 * The replay of one launch. launch_replay.c decides how often the launch is executed, and which
 * execution counts. launch_verdict.c gives the verdict on each execution.
 */
#pragma once

#include "replay/sequence/replayer_private.h"

/* A launch, over all its executions. */
struct launch_replay {
	struct replayer *replayer;
	struct launch_result *result;
	struct kernel_history *kernel_history;
	struct prepared_launch launch;
	struct setup setup;
	/* The first execution, if the pipeline has sent it and it has not been collected yet. */
	struct pipelined_launch *pipelined;
	/* The latest execution. */
	struct execution execution;
	/* Why a match would prove nothing, apart from the recipe's `untested`; or NULL. */
	const char *untested;
	struct arena *arena;
};

/* Executes the launch, and fills in the result's verdict and outputs. `variation` may be NULL. */
int execute_and_judge(struct launch_replay *replay, const struct variation *variation,
		      struct error *err);
/* Turns the verdict into `skipped`, and drops the differences. */
void result_skip(struct launch_result *result, const char *reason);
