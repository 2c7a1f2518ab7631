/* All that a program of its own needs to make a recorded launch again and check the result. */
#pragma once

#include "lib/clc/printf/printing.h"
#include "replay/export/picker.h"
#include "replay/runner/build/globals.h"
#include "replay/runner/plan/plan.h"

/* One block of the job. */
struct scene_block {
	/* `after` is what is expected. It has no data if the scene has no result. */
	struct bytes before, after;
	/* What a replay would compare; together they cover the block. */
	struct subject *subjects;
	size_t subject_count;
};

struct scene {
	const struct pick *pick;
	/* Why there can be no such program, or NULL. Then nothing below is set. */
	const char *obstacle;
	/* On which it was recorded. */
	const struct device *device;
	const struct recipe *recipe;
	const struct signature *signature;
	struct launch_job job;
	struct scene_block *blocks;
	/* The device whose results are expected: that one, unless another capture gave them. */
	const struct device *authority;
	/* Whether --expect has replaced any of the recorded result. */
	bool has_expectation;
};

/* scenery_close() must follow. It must not move. */
struct scenery {
	struct picker *picker;
	const struct judge *judge;
	/* The capture that has the results to expect, or NULL for the launch's own. */
	struct reader *answers;

	struct side side;
	struct edits edits;
	struct notes replay_notes;
	struct recipes recipes;
	struct globals globals;
	struct printings printings;
	struct stand_in *stand_ins;
	struct stage stage;
	struct arena arena;
};

void scenery_open(struct scenery *scenery, struct picker *picker, const struct judge *judge,
		  struct reader *answers);
void scenery_close(struct scenery *scenery);

/* The scene lasts until the next is set. What its reader should know is added to `notes`. */
int scene_set(struct scene *scene, struct scenery *scenery, const struct pick *pick,
	      struct notes *notes, struct arena *arena, struct error *err);
