/* The inside of a worker process. */
#pragma once

#include "lib/util/child.h"
#include "lib/util/map.h"
#include "replay/runner/device/catalog.h"
#include "replay/runner/device/loaded_driver.h"
#include "replay/runner/worker/executor_resident.h"
#include "replay/runner/worker/staging.h"

/* How the queue and the context are made; see struct worker. */
struct options_for_device {
	uint64_t profiling, initialized_memory;
};

/* Answers jobs until the parent goes away. */
void executor_serve(const struct parent_link *parent, const struct target *target, int staging_fd,
		    struct options_for_device options);

struct executor {
	const struct parent_link *parent;
	const struct device *device;
	struct driver_device handle;
	const cl_icd_dispatch *cl;
	cl_context context;
	cl_command_queue queue;
	struct staging_buffer staging;
	/* The command's working directory. */
	int original_directory;
	struct map programs;
	struct residents residents;
	/* Whether an early job was stale: the next must not overtake it. */
	bool has_stale_job;

	/* These belong to the job in hand. */
	_Atomic(cl_event) running;
	struct job_outcome outcome;
	struct arena arena;
};

/* Whether buffers use the stage as their memory. */
static inline bool executor_works_in_place(const struct executor *executor)
{
	return executor->device->type == CL_DEVICE_TYPE_CPU;
}

static inline void *executor_staged(const struct executor *executor, const struct block *block)
{
	return executor->staging.data + block->offset;
}

/* Sets the outcome, with the name of `status` after the reason unless it is 0. Returns false. */
bool executor_fail(struct executor *executor, enum outcome_kind kind, cl_int status,
		   const char *format, ...) PRINTF(4, 5);

bool executor_build(struct executor *executor, const struct program_job *job);
/* Made on first use. NULL on failure. */
cl_kernel executor_kernel(struct executor *executor, struct digest program, const char *name);
/* For a kernel that holds state which later launches must not inherit. */
void executor_drop_kernel(struct executor *executor, struct digest program, const char *name);

bool executor_launch(struct executor *executor, const struct launch_job *job);
