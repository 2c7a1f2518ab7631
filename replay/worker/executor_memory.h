/* A launch's memory on the device, from the upload to the download. */
#pragma once

#include "replay/worker/executor.h"
#include "replay/worker/relocate.h"

struct allocation {
	cl_mem object;
	void *pointer;
	/* Whether the stage is the buffer's host memory. */
	bool in_place;
};

struct launch_memory {
	struct executor *executor;
	const struct launch_job *job;
	/* One for each block. */
	struct allocation *allocations;
	/* Sub-buffers and images over the allocations, in the order of their making. */
	cl_mem *views;
	size_t view_count;
	/* From the addresses on the stage to those on the device. */
	struct move *moves;
	size_t move_count;
};

/* Whether or not this succeeds, launch_memory_release() must follow. */
bool launch_memory_upload(struct launch_memory *memory);
/* The buffer or image for an argument whose block is not SVM. NULL on failure. */
cl_mem launch_memory_view(struct launch_memory *memory, const struct job_argument *argument);
bool launch_memory_download(struct launch_memory *memory);
void launch_memory_release(struct launch_memory *memory);
