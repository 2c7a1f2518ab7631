/* One run of a launch in one worker, and the verdict on that run. */
#pragma once

#include "replay/sequence/replayer_private.h"

/* A launch, over all the attempts at it. */
struct launch_replay {
	struct replayer *replayer;
	struct launch_result *result;
	const struct build_history *history;
	struct kernel_history *record;
	/* The first attempt, if it has been made ahead of time. */
	struct pipelined_launch *pipelined;
	struct plan plan;
	/* Whether the plan has its place on the stage. */
	bool is_placed;
	struct job_outcome outcome;
	/* Why a match would prove nothing, apart from the recipe's reason; or NULL. */
	const char *untested;
	struct arena *arena;
};

/* Fills in the second half of the result. */
int execute_and_judge(struct launch_replay *replay, struct worker *worker, struct error *err);
void result_skip(struct launch_result *result, const char *reason);
