/*
 * Gives each range of the application's memory an offset in the staging buffer that lasts from
 * launch to launch, so that only the chunks which differ from what is already there need loading.
 */
#pragma once

#include "lib/store/reader.h"
#include "lib/util/map.h"
#include "replay/runner/worker/job.h"
#include "replay/runner/worker/staging.h"

/* Zeroed, it is empty. */
struct input_cache {
	/* Of struct cache_entry, by struct block_name. */
	struct map all;
	/* The entries lie between these two offsets. */
	uint64_t floor, end;
	/* The largest space that one launch has needed. */
	uint64_t largest;
	/* Advances whenever a kernel may have changed entries other than its own. */
	uint64_t epoch;
};

/* Sets `offset` and `chunks` in the job's blocks. Fails if the memory cannot be spared. */
int input_cache_place(struct input_cache *cache, struct staging_buffer *staging,
		      struct launch_job *job, struct error *err);
/* The following functions take only blocks of the job that was placed last. */
int input_cache_load(struct input_cache *cache, struct staging_buffer *staging,
		     const struct block *block, struct reader *reader,
		     const struct content *content, struct error *err);
/* Call before a job runs. `job` is NULL if its blocks lie below `floor`, outside the cache. */
void input_cache_invalidate(struct input_cache *cache, const struct launch_job *job,
			    const struct device *device);
/*
 * The content that an execution has left in a block. `reported` are the worker's digests of its
 * chunks, or NULL to compute them here.
 */
struct content input_cache_rehash(struct input_cache *cache, const struct staging_buffer *staging,
				  const struct block *block, const struct digest *reported);
/* Drops all entries. New entries start at `floor`. */
void input_cache_clear(struct input_cache *cache, uint64_t floor);
