/*
 * Gives each stretch of the application's memory a place on the stage that lasts from launch to
 * launch, so that only the chunks that differ from what is there need loading.
 */
#pragma once

#include "lib/store/reader.h"
#include "lib/util/map.h"
#include "replay/runner/worker/job.h"
#include "replay/runner/worker/stage.h"

/* Zeroed, there are none. */
struct slots {
	/* By a block's name. */
	struct map all;
	/* They lie between these two places. */
	uint64_t floor, end;
	/* The most room that one launch has needed. */
	uint64_t largest;
	uint64_t epoch;
};

/* Sets the places of a job's blocks, and their `chunks`. Fails if memory cannot be spared. */
int slots_place(struct slots *slots, struct stage *stage, struct launch_job *job,
		struct error *err);
/* The following take the blocks of the job that was placed last. */
int slots_load(struct slots *slots, struct stage *stage, const struct block *block,
	       struct reader *reader, const struct content *content, struct error *err);
/* To be called when a job runs, or NULL for one that lies elsewhere on the stage. */
void slots_expose(struct slots *slots, const struct launch_job *job, const struct device *device);
/* What a run has left in a block. `reported` are the worker's digests, or NULL. */
struct content slots_inspect(struct slots *slots, const struct stage *stage,
			     const struct block *block, const struct digest *reported);
/* Forgets them all. New ones start at `floor`. */
void slots_clear(struct slots *slots, uint64_t floor);
