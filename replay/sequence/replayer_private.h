#pragma once

#include "lib/compare/severity.h"
#include "replay/runner/policy.h"
#include "replay/runner/runner.h"
#include "replay/sequence/chain/regenerator.h"
#include "replay/sequence/pipeline.h"
#include "replay/sequence/printf_replay.h"
#include "replay/sequence/replayer.h"

struct replayer {
	struct reader *reader;
	struct replay_settings settings;
	struct survey survey;
	struct runner *runner;
	/* These two are the runner's. */
	struct notes *notes;
	struct types *types;
	struct globals globals;
	struct lookahead lookahead;
	struct pipeline pipeline;
	struct printf_replay printed;
	bool side_adds_printf;
	/* The first for a chain or a light capture, the second for the latter; else NULL. */
	struct memory_tracker *tracker;
	struct regenerator *regenerator;
	/* The settings' catalog, with a stand-in allowed if this capture may have one. */
	struct catalog offered;
	/* That of --device, if given. */
	const struct target *chosen;
	/* Of struct kernel_history, by id. */
	struct map kernels;
	/* For the launch in hand. It has no judge if it runs only for the sake of later ones. */
	const struct recipe *current_recipe;
	const struct compare_options *compare_options;
	/* Its outputs, where those on the stage are another run's. */
	struct arena copies;
	uint64_t launches_done;
	bool took_recorded_results;
	/* The last divergence that the report may single out, and how many were looked at twice. */
	bool has_headline;
	unsigned rechecks;
	struct severity headline;
};

/* How a kernel has behaved so far. */
struct kernel_history {
	struct failure_streak failures;
	bool was_reported_by_oclgrind;
	/* What a worker writes to stdout during its launches is taken for the kernel's text. */
	bool may_print;
	/* How its last launch was set up. There is no recipe unless that ran to its end. */
	const struct recipe *recipe;
	const struct device *recorded;
	const struct build_history *history;
};

/* replayer_open() in two steps, for one that is only ever handed launches by replayer_run(). */
struct replayer *replayer_open_bare(struct reader *reader, const struct replay_settings *settings);
int replayer_survey(struct replayer *replayer, struct error *err);
/* NULL on failure. */
const struct target *replayer_target(struct replayer *replayer, const struct build *build,
				     struct error *err);
/* Takes a result with its command and kernel, and fills in the rest. `pipelined` may be NULL. */
int replayer_run(struct replayer *replayer, struct launch_result *result,
		 struct pipelined_launch *pipelined, struct arena *arena, struct error *err);
/* Whether the program of a launch that has run has program-scope variables: 1, 0, or -1. */
int replayer_launch_has_globals(struct replayer *replayer, const struct launch_result *result,
				struct error *err);

struct kernel_history *kernel_history_of(struct replayer *replayer, uint64_t id);
/* Runs and judges a launch that has its inputs, filling in the second half of the result. */
int launch_replay_run(struct replayer *replayer, struct launch_result *result,
		      const struct build_history *history, struct pipelined_launch *pipelined,
		      struct arena *arena, struct error *err);
