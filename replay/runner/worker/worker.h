/* One OpenCL device in a process of its own, which builds programs and runs launches. */
#pragma once

#include "lib/util/child.h"
#include "lib/util/map.h"
#include "replay/runner/device/catalog.h"
#include "replay/runner/worker/job.h"
#include "replay/runner/worker/staging.h"

/* The process starts with the first job, and again after it was lost. */
struct worker {
	const struct target *target;
	const struct staging_buffer *staging;
	/* Whether the queue collects timings, as it does under a profiler. */
	bool profiling;
	/* NAME=VALUE for the driver to see, ending in NULL; or NULL. */
	const char *const *variables;
	/* By clock_ns(), or 0: no compiler may go on beyond this. */
	uint64_t deadline_ns;
	/* As in struct child_limits. */
	pthread_mutex_t *pool_lock;
	/* As in struct context_properties. */
	uint64_t initialized_memory;

	struct child child;
	/* Launches that the present process has run. */
	uint64_t launches;
	/* The keys of those that it has built. */
	struct map programs;
};

/* The least time that compilers get, whether they run at the build or at the launch. */
#define BUILD_LIMIT_NS (300 * NS_PER_S)

/* For catalog_load_keep_processes(): lets a driver's first worker take over the process that asked
 * it. */
void worker_await_target(const struct parent_link *parent, const void *library);
/* Lets the device open while the first job is prepared. A failure shows at that job. */
void worker_warm_up(struct worker *worker);

bool worker_has_program(const struct worker *worker, struct digest key);
struct job_outcome worker_build(struct worker *worker, const struct program_job *job,
				uint64_t limit_ns, struct arena *arena);
/* The limit is for the kernel alone. Unless it is done, the stage's contents are undefined. */
struct job_outcome worker_launch(struct worker *worker, const struct launch_job *job,
				 uint64_t limit_ns, struct arena *arena);
/*
 * The two halves of that, for a worker that has the program. Several launches can be under way, but
 * nothing else can. worker_send() returns the size of its message, or 0 if the worker has died.
 */
size_t worker_send(struct worker *worker, const struct launch_job *job);
struct job_outcome worker_collect(struct worker *worker, uint64_t limit_ns, struct arena *arena);
struct job_outcome worker_describe(struct worker *worker, struct digest program, const char *kernel,
				   struct arena *arena);
/* Ends the process, and its programs with it. */
void worker_stop(struct worker *worker);
