/* What the files of the replayer share. */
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
	struct printf_replay printf_replay;
	bool side_adds_printf;
	/* NULL except for a chain or a light capture. */
	struct memory_tracker *tracker;
	/* NULL except for a light capture. */
	struct regenerator *regenerator;
	/* The settings' catalog, allowing a substitute device if this capture may have one. */
	struct catalog offered;
	/* The devices of all drivers, if replayer_all_devices() had to load them. */
	struct catalog installed;
	/* The target of --device, or NULL. */
	const struct target *chosen;
	/* Of struct kernel_history, by id. */
	struct map kernels;
	/* The following three are for the current launch. */
	const struct recipe *current_recipe;
	/* NULL if the launch is not selected, and runs only for the sake of later ones. */
	const struct compare_options *compare_options;
	/* Under --repeat: copies of outputs, since each execution overwrites those of the last. */
	struct arena copies;
	uint64_t launches_done;
	bool took_recorded_results;
	/* The severity of the last divergence that the report may single out, if there was one. */
	bool has_headline;
	struct severity headline;
	unsigned rechecked_launches;
	struct arena arena;
};

/* How a kernel has behaved so far. */
struct kernel_history {
	struct failure_streak failures;
	bool was_reported_by_oclgrind;
	/*
	 * If set, what a worker writes to stdout during the kernel's launches counts as its text.
	 */
	bool may_print;
	/* How its last launch was set up. `recipe` is NULL unless that launch ran to its end. */
	const struct recipe *recipe;
	const struct device *recorded;
	const struct build_history *history;
};

/*
 * replayer_open() without the memory tracker. This is for a second replayer that stands for the
 * recorded side, and is only ever handed launches by replayer_run().
 */
struct replayer *replayer_open_reference(struct reader *reader,
					 const struct replay_settings *settings, struct error *err);
/* The devices of all drivers, where the recorded device is found even if --icd hides it. */
const struct catalog *replayer_all_devices(struct replayer *replayer);
/* The target on which a build's launches run. NULL on failure. */
const struct target *replayer_target(struct replayer *replayer, const struct build *build,
				     struct error *err);
/*
 * Replays one launch. Takes a result with its command and kernel, and fills in the rest.
 * `pipelined` may be NULL.
 */
int replayer_run(struct replayer *replayer, struct launch_result *result,
		 struct pipelined_launch *pipelined, struct arena *arena, struct error *err);
/* Whether the program of a launch that has run has program-scope variables: 1, 0, or -1. */
int replayer_launch_has_globals(struct replayer *replayer, const struct launch_result *result,
				struct error *err);

struct kernel_history *kernel_history_of(struct replayer *replayer, uint64_t id);
/* For replayer_run(): executes and judges a launch that is allowed to run. */
int launch_replay_run(struct replayer *replayer, struct launch_result *result,
		      const struct build_history *history, struct pipelined_launch *pipelined,
		      struct arena *arena, struct error *err);
