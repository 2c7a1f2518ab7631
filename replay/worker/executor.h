/* The inside of a worker process. */
#pragma once

#include "replay/device/catalog.h"
#include "replay/device/runtime.h"
#include "replay/worker/child.h"
#include "replay/worker/job.h"
#include "replay/worker/stage.h"

/* Answers jobs until the parent goes away. */
void executor_serve(const struct parent_link *parent, const struct target *target, int stage_fd,
		    bool profiling);

struct executor {
	const struct parent_link *parent;
	const struct device *device;
	struct runtime_device handle;
	const cl_icd_dispatch *cl;
	cl_context context;
	cl_command_queue queue;
	struct stage stage;
	/* The command's working directory. */
	int home;
	struct loaded_program *programs;

	/* These belong to the job in hand. */
	_Atomic(cl_event) running;
	struct outcome outcome;
	struct arena arena;
};

/* Sets the outcome, with the name of `status` after the reason unless it is 0. Returns false. */
bool executor_fail(struct executor *executor, enum outcome_kind kind, cl_int status,
		   const char *format, ...) PRINTF(4, 5);

bool executor_build(struct executor *executor, const struct program_job *job);
/* Made on first use. NULL on failure. */
cl_kernel executor_kernel(struct executor *executor, struct digest program, const char *name);
/* For a kernel that holds state which later launches must not inherit. */
void executor_drop_kernel(struct executor *executor, struct digest program, const char *name);

bool executor_launch(struct executor *executor, const struct launch_job *job);
