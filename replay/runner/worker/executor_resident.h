/*
 * Buffers that stay on a device which has memory of its own, with the digests of their chunks. Only
 * chunks that differ from the stage are sent, and only those that a launch changed are fetched.
 */
#pragma once

#include "lib/driver/digester.h"
#include "replay/runner/worker/job.h"

struct executor;

/* Zeroed, there are none. */
struct residents {
	/* The least recently used comes first. */
	struct resident *all;
	uint64_t bytes;
	/* Counts the launches. A wild kernel can change any buffer, so digests last for one. */
	uint64_t epoch;
	struct digester digester;
	bool has_tried_digester;
	uint64_t bytes_fetched;
	/* Pinned memory for small reads, and how much of it the job in hand uses. */
	char *pinned;
	uint64_t pinned_used;
};

bool block_is_resident(const struct executor *executor, const struct launch_job *job,
		       const struct block *block);
/* Before each launch: gives up other buffers if the device would get too full. */
void residents_make_room(struct executor *executor, const struct launch_job *job);
/* The block's buffer, with the stage's bytes in it. NULL on failure. */
cl_mem resident_upload(struct executor *executor, const struct block *block, cl_int *status);
/* Queues the reads. After a clFinish(), resident_finish_fetch() completes the stage and gives
 * digests. */
cl_int resident_fetch(struct executor *executor, const struct block *block);
void resident_finish_fetch(struct executor *executor, const struct block *block,
			   struct digest *chunks);
