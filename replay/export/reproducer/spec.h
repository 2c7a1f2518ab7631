/* Gathers all that a reproducer needs to make a recorded launch again and check the result. */
#pragma once

#include "lib/clc/printf/printf_usage.h"
#include "replay/export/launch_iter.h"
#include "replay/runner/compile/globals.h"
#include "replay/runner/plan/plan.h"

/* One block of the job. */
struct repro_block {
	/* `after` is what is expected. It has no data if no result was recorded. */
	struct bytes before, after;
	/* What a replay would compare; together they cover the block. */
	struct typed_arg *typed_args;
	size_t typed_arg_count;
};

struct repro_spec {
	const struct selected_launch *selected;
	/* Why there can be no reproducer, in which case nothing below is set; else NULL. */
	const char *reason;
	/* The device on which the launch was recorded. */
	const struct device *device;
	const struct recipe *recipe;
	const struct signature *signature;
	struct launch_job job;
	struct repro_block *blocks;
	/* The device whose results are expected: `device`, unless --expect-from gave another. */
	const struct device *expected_device;
	/* Whether --expect has replaced any of the recorded result. */
	bool has_expectation;
};

/* What the specs of one export share. It points into itself, and so must not be moved. */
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

/* A spec is valid until the next is made. Adds what the user should know about it to `notes`. */
int repro_spec_make(struct repro_spec *spec, struct repro_context *shared,
		    const struct selected_launch *selected, struct notes *notes,
		    struct arena *arena, struct error *err);
