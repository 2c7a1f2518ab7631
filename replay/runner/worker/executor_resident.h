/*
 * Buffers that stay on a device which has memory of its own, with the digests of their chunks. Only
 * chunks that differ from the next launch's inputs are uploaded, and only chunks that a launch
 * changed are downloaded.
 */
#pragma once

#include "lib/driver/digester.h"
#include "replay/runner/worker/job.h"

struct executor;

/* Zeroed, there is no resident buffer. */
struct residents {
	/* The least recently used comes first. */
	struct resident *all;
	uint64_t bytes;
	/*
	 * Counts the launches. A kernel that writes out of bounds can change any buffer, so a
	 * buffer's digests are valid only until the next launch.
	 */
	uint64_t epoch;
	struct digester digester;
	bool has_tried_digester;
	uint64_t bytes_fetched;
	/* Pinned memory for small reads, and how much of it the current job uses. */
	char *pinned;
	uint64_t pinned_used;
};

bool block_is_resident(const struct executor *executor, const struct launch_job *job,
		       const struct block *block);
/* Call before each launch. Releases other buffers if the device would get too full. */
void residents_make_room(struct executor *executor, const struct launch_job *job);
/* The block's buffer, brought up to date from the staging buffer. NULL on failure. */
cl_mem resident_upload(struct executor *executor, const struct block *block, cl_int *status);
/*
 * resident_fetch() enqueues the reads. After a clFinish(), resident_finish_fetch() completes the
 * staging buffer and gives the digests of the block's chunks.
 */
cl_int resident_fetch(struct executor *executor, const struct block *block);
void resident_finish_fetch(struct executor *executor, const struct block *block,
			   struct digest *chunks);
