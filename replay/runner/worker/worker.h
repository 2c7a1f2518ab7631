/*
 * A worker is a child process that opens one OpenCL device, builds programs and runs launches. A
 * driver or kernel that crashes or hangs takes only its worker with it.
 *
 * This file is the parent's end. A job (job.h) travels over a socket, and the memory of a launch
 * through a shared mapping (staging.h). The child's end is executor.h, with executor_program.c for
 * builds, executor_launch.c for arguments and the kernel, executor_memory.c for uploads and
 * downloads, and executor_resident.c for buffers that stay on a GPU.
 */
#pragma once

#include "lib/util/child.h"
#include "lib/util/map.h"
#include "replay/runner/device/catalog.h"
#include "replay/runner/worker/job.h"
#include "replay/runner/worker/staging.h"

/* The process starts with the first job, and with the first job after a crash or a time-out. */
struct worker {
	const struct target *target;
	struct staging_buffer *staging;
	/* Whether the queue collects timings, as it does under a profiler. */
	bool profiling;
	/*
	 * Changes to the environment of the process, ending in NULL: NAME=VALUE sets a variable,
	 * and NAME removes it. May be NULL.
	 */
	const char *const *variables;
	/* The time by clock_ns() at which any compiler is stopped, or 0. */
	uint64_t cutoff_ns;
	/* As in struct child_limits. */
	pthread_mutex_t *pool_lock;
	/* As in struct context_properties. */
	uint64_t initialized_memory;

	struct child child;
	/*
	 * The launches that the current process has run, and the keys of the programs that it has
	 * built.
	 */
	uint64_t launches;
	struct map programs;
};

/*
 * A continuation for catalog_load_keep_processes(). The process that listed a driver's devices
 * waits here to become that driver's first worker.
 */
void worker_await_target(const struct parent_link *parent, const void *library);
/*
 * Starts the process, so that the device opens while the first job is prepared. A failure to start
 * is reported by that job.
 */
void worker_warm_up(struct worker *worker);

/* Whether a kernel may have damaged the current process. */
static inline bool worker_is_suspect(const struct worker *worker)
{
	return worker->launches > 0;
}

bool worker_has_program(const struct worker *worker, struct digest key);
struct job_outcome worker_build(struct worker *worker, const struct program_job *job,
				uint64_t limit_ns, struct arena *arena);
/*
 * `limit_ns` is for the kernel alone. The staging buffer holds the outputs if the outcome is
 * OUTCOME_DONE, and undefined bytes otherwise.
 */
struct job_outcome worker_launch(struct worker *worker, const struct launch_job *job,
				 uint64_t limit_ns, struct arena *arena);
/*
 * The two halves of worker_launch(), for a worker that has the program. Several launches may be
 * sent before the first is collected, but no other job. worker_send() returns the size of its
 * message, or 0 if the worker has died.
 */
size_t worker_send(struct worker *worker, const struct launch_job *job);
struct job_outcome worker_collect(struct worker *worker, uint64_t limit_ns, struct arena *arena);
struct job_outcome worker_describe(struct worker *worker, struct digest program, const char *kernel,
				   struct arena *arena);
/* Ends the process, if there is one. Its programs are lost. */
void worker_stop(struct worker *worker);
