/* A launch's memory on the device, from the upload to the download. */
#pragma once

#include "lib/util/relocate.h"
#include "replay/runner/worker/executor.h"

struct allocation {
	cl_mem object;
	void *pointer;
	/* Whether the object stays on the device after the launch. */
	bool is_resident;
};

struct launch_memory {
	struct executor *executor;
	const struct launch_job *job;
	/* One for each block. */
	struct allocation *allocations;
	/* Sub-buffers and images over the allocations, in the order of their creation. */
	cl_mem *views;
	size_t view_count;
	/* From recorded SVM addresses to those on the device. */
	struct relocation *relocations;
	size_t relocation_count;
};

/*
 * For a pipelined job: copies the blocks that have a `source`, and returns whether all inputs have
 * the digests that the job expects.
 */
bool launch_memory_check(struct launch_memory *memory);
/* Whether or not this succeeds, launch_memory_release() must follow. */
bool launch_memory_upload(struct launch_memory *memory);
/* The buffer or image for an argument whose block is not SVM. NULL on failure. */
cl_mem launch_memory_view(struct launch_memory *memory, const struct job_argument *argument);
/*
 * launch_memory_fetch() enqueues the reads. After a clFinish(), launch_memory_finish_fetch()
 * completes the staging buffer and sets the outcome's digests.
 */
cl_int launch_memory_fetch(struct launch_memory *memory);
void launch_memory_finish_fetch(struct launch_memory *memory);
void launch_memory_release(struct launch_memory *memory);
