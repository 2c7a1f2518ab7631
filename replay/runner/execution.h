/* What goes into one execution of a launch, and what comes out. */
#pragma once

#include "lib/clc/source/program_text.h"
#include "lib/compare/byte_source.h"
#include "replay/runner/compile/globals.h"
#include "replay/runner/plan/plan.h"

/*
 * A recorded launch, for as many executions as needed. For a runner from runner_open(), make it
 * with prepared_launch_load(). For a streaming runner, set the first five members and zero the
 * rest.
 */
struct prepared_launch {
	struct command command;
	const struct kernel *kernel;
	const struct device *recorded;
	/* Both are NULL if the caller does not track program-scope variables between launches. */
	struct globals *globals;
	const struct build_history *history;

	/* For each access: its bytes before the launch. */
	const struct bytes *inputs;
	/* For each access: the recorded output. NULL if the recorded launch did not finish. */
	const struct byte_source *outputs;

	/* The target on which CL_RGBA images stand in for those of other orders, or NULL. */
	const struct target *rgba_target;
	/* After a change to the members above, this must be set to NULL. */
	struct cached_plan *plans;
	struct arena arena;
};

/* why_not_replayable() must allow the command. prepared_launch_free() must follow in any case. */
int prepared_launch_load(struct prepared_launch *launch, struct reader *reader,
			 const struct command *command, struct error *err);
void prepared_launch_free(struct prepared_launch *launch);

/* A device and a way to build for it. */
struct setup {
	/* NULL if the device is not on this machine. */
	const struct target *target;
	/* Must outlive the runner. */
	const struct side *side;
};

/* What one execution changes, beyond its setup. Zeroed, it changes nothing. */
struct variation {
	/* Flags to take away, as --drop-flags does, and then flags to add. */
	const char *dropped_flags, *added_flags;
	/* These replace the texts of the same build and name. */
	struct program_texts texts;
	/* Whole lines to put before each source, whose own lines keep their numbers. */
	const char *preamble;

	/*
	 * Another geometry, such as a part of the range or another work-group size. A streaming
	 * runner takes neither this nor the following changes to memory.
	 */
	const struct launch *range;
	/* One for each access, of any size. Those without data stay as recorded. */
	const struct bytes *inputs;
	/* The launch's arguments with other values, or with sizes and offsets to fit `inputs`. */
	const struct argument *arguments;
	/* Buffers to pass after the launch's own arguments. Those without data hold zeros. */
	const struct bytes *extras;
	size_t extra_count;
	/*
	 * The size of a guard before and after each buffer, into which a kernel can stray unharmed:
	 * a multiple of 4 KiB. For each access, the word that fills its guards.
	 */
	uint64_t guard;
	const uint32_t *guard_patterns;

	/* Runs in a fresh process, whose environment has `variables` as in struct worker. */
	bool is_isolated;
	const char *const *variables;
	/* Checks in a fresh process what the lasting worker has given; see policy.h. */
	bool is_recheck;
	/* Looks for nondeterminism, so a crash is a result and is not retried. */
	bool is_repeat;
	/* The duration matters, so nothing else may run meanwhile. */
	bool is_timed;
	/* The kernel's time limit, or 0 for that of policy.h. A deadline holds in any case. */
	uint64_t limit_ns;
};

/* Writes into the guards of one buffer. Positions are relative to the buffer's first byte. */
struct stray_writes {
	uint64_t bytes;
	int64_t first, last;
};

struct execution {
	/* Why the kernel did not run to its end, in one line; NULL if it did. */
	const char *reason;
	enum outcome_kind kind;
	/* Whether the program was built, so that any failure is the launch's. */
	bool was_built;
	/* The next five are as in struct job_outcome. Only a failed build has a log. */
	int64_t status;
	const char *log, *printed;
	struct bytes stdout_text;
	/* A program's first execution may include the generation of code. */
	uint64_t duration_ns;

	/*
	 * For each access and then each extra, with `data` and `content`; NULL on failure. A
	 * streaming runner overwrites the data at its next execution.
	 */
	const struct byte_source *outputs;
	/* With guards: one for each access. */
	const struct stray_writes *stray_writes;
	/* The launch as planned, before any variation. NULL if planning failed, and for a probe. */
	const struct plan *plan;

	/* Whether the process had run other launches, which may have damaged it. */
	bool is_suspect;
	/* Whether this is the retry after a crash in such a process. */
	bool is_retry;
};

/* The part of an execution that a worker's outcome gives. */
struct execution execution_from_outcome(const struct job_outcome *outcome);
