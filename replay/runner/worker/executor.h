/* The child's end of a worker. It makes all OpenCL calls that build programs and run kernels. */
#pragma once

#include "lib/util/child.h"
#include "lib/util/map.h"
#include "replay/runner/device/catalog.h"
#include "replay/runner/device/loaded_driver.h"
#include "replay/runner/worker/executor_resident.h"
#include "replay/runner/worker/staging.h"

/* How the queue and the context are made; see struct worker. */
struct executor_options {
	uint64_t profiling, initialized_memory;
};

/* Executes jobs until the parent closes the socket. */
void executor_serve(const struct parent_link *parent, const struct target *target, int staging_fd,
		    struct executor_options options);

struct executor {
	const struct parent_link *parent;
	const struct device *device;
	struct driver_device handle;
	const cl_icd_dispatch *cl;
	cl_context context;
	cl_command_queue queue;
	struct staging_buffer staging;
	/* The working directory of cldiverge, to return to after a build in an include tree. */
	int original_directory;
	/* Of struct loaded_program, by key. */
	struct map programs;
	struct residents residents;
	/*
	 * Whether the last job was stale. Pipelined jobs after it are stale too, which keeps the
	 * order.
	 */
	bool has_stale_job;

	/* These belong to the current job. */
	_Atomic(cl_event) running;
	struct job_outcome outcome;
	struct arena arena;
};

/* Whether buffers use the staging buffer itself as their memory, without a copy. */
static inline bool executor_works_in_place(const struct executor *executor)
{
	return executor->device->type == CL_DEVICE_TYPE_CPU;
}

static inline void *executor_staged(const struct executor *executor, const struct block *block)
{
	return executor->staging.data + block->offset;
}

/* Sets the outcome. Unless `status` is 0, its name is appended to the reason. Returns false. */
bool executor_fail(struct executor *executor, enum outcome_kind kind, cl_int status,
		   const char *format, ...) PRINTF(4, 5);

bool executor_build(struct executor *executor, const struct program_job *job);
/* Creates the kernel on first use. NULL on failure. */
cl_kernel executor_kernel(struct executor *executor, struct digest program, const char *name);
/* Releases a kernel object that holds state which later launches must not inherit. */
void executor_drop_kernel(struct executor *executor, struct digest program, const char *name);

bool executor_launch(struct executor *executor, const struct launch_job *job);
