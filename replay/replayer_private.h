#pragma once

#include "replay/gravity.h"
#include "replay/program/globals.h"
#include "replay/replayer.h"

struct replayer {
	struct reader *reader;
	struct replay_settings settings;
	struct survey survey;
	struct notes notes;
	struct types *types;
	struct edits edits;
	struct recipes recipes;
	struct builder builder;
	struct globals globals;
	struct stage stage;
	/* That of --device, if given. */
	const struct target *chosen;
	/* One for each target of the catalog. */
	struct worker *workers;
	struct kernel_record *kernels;
	const struct recipe *recipe_in_hand;
	uint64_t next_launch, launches_done;
	/* The last divergence that the report may single out, and how many were looked at twice. */
	bool has_headline;
	unsigned rechecks;
	struct gravity headline;
	struct arena arena;
};

/* How a kernel has behaved so far. */
struct kernel_record {
	uint64_t id;
	/* In a row. */
	unsigned crashes, timeouts;
	bool was_reported_by_oclgrind;
	UT_hash_handle hh;
};

/* Runs and judges a launch that has its inputs, filling in the second half of the result. */
int trial_run(struct replayer *replayer, struct launch_result *result,
	      const struct build_history *history, struct arena *arena, struct error *err);
