/* All that a program of its own needs to make a recorded launch again and check the result. */
#pragma once

#include "lib/clc/printf/printf_usage.h"
#include "replay/export/launch_iter.h"
#include "replay/runner/build/globals.h"
#include "replay/runner/plan/plan.h"

/* One block of the job. */
struct repro_block {
	/* `after` is what is expected. It has no data if the scene has no result. */
	struct bytes before, after;
	/* What a replay would compare; together they cover the block. */
	struct typed_arg *typed_args;
	size_t typed_arg_count;
};

struct repro_spec {
	const struct selected_launch *selected;
	/* Why there can be no such program, or NULL. Then nothing below is set. */
	const char *reason;
	/* On which it was recorded. */
	const struct device *device;
	const struct recipe *recipe;
	const struct signature *signature;
	struct launch_job job;
	struct repro_block *blocks;
	/* The device whose results are expected: that one, unless another capture gave them. */
	const struct device *expected_device;
	/* Whether --expect has replaced any of the recorded result. */
	bool has_expectation;
};

/* repro_context_close() must follow. It must not move. */
struct repro_context {
	struct launch_iter *iter;
	const struct compare_options *compare_options;
	/* The capture that has the results to expect, or NULL for the launch's own. */
	struct reader *expect_from;

	struct side side;
	struct edits edits;
	struct notes replay_notes;
	struct recipes recipes;
	struct globals globals;
	struct printf_cache printf_cache;
	struct recorded_target *recorded_targets;
	struct staging_buffer staging;
	struct arena arena;
};

void repro_context_open(struct repro_context *shared, struct launch_iter *iter,
			const struct compare_options *compare_options, struct reader *expect_from);
void repro_context_close(struct repro_context *shared);

/* The scene lasts until the next is set. What its reader should know is added to `notes`. */
int repro_spec_make(struct repro_spec *spec, struct repro_context *shared,
		    const struct selected_launch *selected, struct notes *notes,
		    struct arena *arena, struct error *err);
