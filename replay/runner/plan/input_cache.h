/*
 * Gives each stretch of the application's memory a place on the stage that lasts from launch to
 * launch, so that only the chunks that differ from what is there need loading.
 */
#pragma once

#include "lib/store/reader.h"
#include "lib/util/map.h"
#include "replay/runner/worker/job.h"
#include "replay/runner/worker/staging.h"

/* Zeroed, there are none. */
struct input_cache {
	/* By a block's name. */
	struct map all;
	/* They lie between these two places. */
	uint64_t floor, end;
	/* The most room that one launch has needed. */
	uint64_t largest;
	uint64_t epoch;
};

/* Sets the places of a job's blocks, and their `chunks`. Fails if memory cannot be spared. */
int input_cache_place(struct input_cache *cache, struct staging_buffer *staging,
		      struct launch_job *job, struct error *err);
/* The following take the blocks of the job that was placed last. */
int input_cache_load(struct input_cache *cache, struct staging_buffer *staging,
		     const struct block *block, struct reader *reader,
		     const struct content *content, struct error *err);
/* To be called when a job runs, or NULL for one that lies elsewhere on the stage. */
void input_cache_invalidate(struct input_cache *cache, const struct launch_job *job,
			    const struct device *device);
/* What a run has left in a block. `reported` are the worker's digests, or NULL. */
struct content input_cache_rehash(struct input_cache *cache, const struct staging_buffer *staging,
				  const struct block *block, const struct digest *reported);
/* Forgets them all. New ones start at `floor`. */
void input_cache_clear(struct input_cache *cache, uint64_t floor);
