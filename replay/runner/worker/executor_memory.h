/* A launch's memory on the device, from the upload to the download. */
#pragma once

#include "lib/util/relocate.h"
#include "replay/runner/worker/executor.h"

struct allocation {
	cl_mem object;
	void *pointer;
	/* Whether the object outlasts the launch. */
	bool is_resident;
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
	struct relocation *relocations;
	size_t relocation_count;
};

/* Completes the inputs of an early job on the stage. False if they are not the right ones. */
bool launch_memory_check(struct launch_memory *memory);
/* Whether or not this succeeds, launch_memory_release() must follow. */
bool launch_memory_upload(struct launch_memory *memory);
/* The buffer or image for an argument whose block is not SVM. NULL on failure. */
cl_mem launch_memory_view(struct launch_memory *memory, const struct job_argument *argument);
/* The first queues the reads. After a clFinish(), the second sets the outcome's digests. */
cl_int launch_memory_fetch(struct launch_memory *memory);
void launch_memory_finish_fetch(struct launch_memory *memory);
void launch_memory_release(struct launch_memory *memory);
