/*
 * The runner executes recorded launches on this machine's devices. Replay, explain and the probes
 * of audit and lib/clc all go through it, so they share one policy for time limits and retries.
 *
 * runner_execute() takes a launch, a setup (a target and a side) and an optional variation. It
 *
 * 1. refuses a launch that the capture does not allow to be replayed;
 * 2. finds the recipe of the launch's program, and applies the variation to it;
 * 3. plans the launch as a job, and loads its inputs into a staging buffer;
 * 4. has a worker, which is a child process, build the program unless it has it, and run the job;
 * 5. retries in a fresh process after a crash that an earlier kernel may have caused.
 *
 * A *lasting* worker keeps its process and programs from one execution to the next. A variation can
 * ask for a *fresh* worker, which ends with that execution.
 *
 * The runner gives no verdict. It can be opened in two ways, which differ in where the inputs are:
 *
 * - runner_open() is for executing a few launches many times. A launch's inputs are loaded into
 *   memory once, each execution may vary them, and its outputs are copied. Several tasks may
 *   execute at once, each with its own workers and deadline.
 * - runner_open_streaming() is for executing many launches once. Inputs go from the capture to
 *   the staging buffer directly, chunks that are already there or on the device are not loaded
 *   again, and outputs are read in place.
 *
 * An execution that fails gives a reason, not an error. Only a damaged capture is an error: the
 * runner keeps it for runner_error(), and refuses all further executions.
 *
 * execution.h           what goes into an execution, and what comes out
 * policy.h              which launches may run, for how long, and when they are retried
 * execute.c             the steps above
 * runner.c              opening and closing, recipes for each side, deadlines and tasks
 * worker_pool.c         which worker an execution gets, and when
 * vary_program.c        a variation's flags and sources
 * vary_memory.c         a variation's inputs, arguments and guards
 * kernel_probe.h        probes of a recorded device that need no launch
 * macro_probe.h         the values of a program's macros
 * side.h                the SIDE options
 * survey.h              a first pass over a capture's launches
 * context_properties.h  the properties of the recorded contexts
 * device/               finds drivers and their devices, and chooses a target (catalog.h)
 * compile/              recipes, and building them (recipe.h)
 * plan/                 a recorded launch as a job (plan.h)
 * worker/               the child process and its OpenCL calls (worker.h)
 */
#pragma once

#include "lib/compare/launch_compare.h"
#include "lib/util/task_pool.h"
#include "replay/runner/compile/builder.h"
#include "replay/runner/execution.h"
#include "replay/runner/kernel_probe.h"

struct runner;

/* The arguments must outlive the runner. Only kernel_probe.c does without a `reader`. */
struct runner *runner_open(struct reader *reader, const struct catalog *catalog,
			   const struct compare_options *compare_options);
/* `variables` are for the environment of all its workers, as in struct worker. */
struct runner *runner_open_streaming(struct reader *reader, const struct catalog *catalog,
				     const char *const *variables);
void runner_close(struct runner *runner);

struct types *runner_types(const struct runner *runner);
const struct builder *runner_builder(const struct runner *runner);
/* The record of a memory object. Zeroed if `id` is 0, or if the capture is damaged. */
struct memory runner_memory(struct runner *runner, uint64_t id);
/* What is wrong with the capture, or NULL. */
const char *runner_error(const struct runner *runner);
/* Records damage that the caller has found. Only the first error is kept, and is returned. */
const char *runner_fail(struct runner *runner, const struct error *err);

/* Resolves the --source options of a side. A side that has any needs this before its first use. */
int runner_add_side(struct runner *runner, const struct side *side, const struct survey *survey,
		    struct error *err);
/* The side's recipes so far, with the notes on them. */
struct recipes *runner_recipes(struct runner *runner, const struct side *side);
/* Adds those notes to `notes`. */
void runner_copy_notes(struct runner *runner, const struct side *side, struct notes *notes);
/*
 * How the launch's program is made in a setup. NULL if the device is absent or the capture is
 * damaged. The recipe lasts as long as the runner.
 */
const struct recipe *runner_recipe(struct runner *runner, const struct prepared_launch *launch,
				   const struct setup *setup);
/* The log of a recipe that has been built without a variation, or NULL. */
const char *runner_build_log(const struct runner *runner, const struct recipe *recipe);
/* The sources and headers of a recipe and of what it links. None for a binary or SPIR-V. */
struct program_texts recipe_texts(const struct recipe *recipe, struct arena *arena);

/* `variation` may be NULL. The result lasts as long as both `arena` and the launch. */
struct execution runner_execute(struct runner *runner, struct prepared_launch *launch,
				const struct setup *setup, const struct variation *variation,
				struct arena *arena);
/*
 * Builds the probe with the launch's flags and the variation's flags, texts and preamble, and runs
 * it over the variation's range if that is given. The only output is the probe's buffer.
 */
struct execution runner_probe(struct runner *runner, const struct prepared_launch *launch,
			      const struct setup *setup, const struct variation *variation,
			      const struct probe *probe, struct arena *arena);

/*
 * Builds the recipe in the lasting worker, and asks the driver for a kernel's parameters. This sets
 * up no staging buffer, so a runner that also executes launches must have executed one before.
 */
struct job_outcome runner_describe(struct runner *runner, const struct setup *setup,
				   const struct recipe *recipe, const char *kernel,
				   struct arena *arena);

/* The following are for a runner from runner_open(). */

/*
 * The time by clock_ns() after which the calling task's executions time out. It only shortens the
 * limits of policy.h. At first there is no deadline.
 */
void runner_set_deadline(struct runner *runner, uint64_t deadline_ns);
/* A build that is under way at a deadline may go on until this time. At first there is none. */
void runner_set_cutoff(struct runner *runner, uint64_t cutoff_ns);
uint64_t runner_time_left(const struct runner *runner);

/* Fails if the machine cannot hold as many copies of the launch's memory as experiments make. */
int runner_reserve_memory(struct runner *runner, const struct command *command, struct error *err);
/* How many launches the cores and the memory can take at once, going by the largest so far. */
size_t runner_max_parallel(struct runner *runner);
/*
 * As task_pool_run(): while one task waits for a worker, another goes on. Tasks start with the
 * caller's deadline, and a task that changes its deadline must restore it.
 */
void runner_run_tasks(struct runner *runner, size_t count, size_t width, task_function *task,
		      void *context);
/* For independent executions of one launch, which idle threads can take over. */
void runner_run_subtasks(struct runner *runner, size_t count, task_function *task, void *context);
/* Call when done with a launch. Other tasks may then use the workers, and their programs. */
void runner_release_workers(struct runner *runner);
/* Ends all workers and frees their memory. A later execution starts new ones. */
void runner_stop_workers(struct runner *runner);

/* Compares the outputs of two executions under the user's tolerance. Sizes must be as recorded. */
struct judgement runner_compare(struct runner *runner, const struct prepared_launch *launch,
				const struct byte_source *reference,
				const struct byte_source *other, struct arena *arena);
/* Whether two sets of outputs agree bit for bit, padding aside. False if either is NULL. */
bool runner_same_outputs(struct runner *runner, const struct prepared_launch *launch,
			 const struct byte_source *a, const struct byte_source *b);

/* The following are for a streaming runner, and let the caller send jobs to a worker itself. */

/* The lasting worker of the setup. */
struct worker *runner_lasting_worker(struct runner *runner, const struct setup *setup);
/* Keeps the first `size` bytes of the staging buffer for the caller. False if memory is short. */
bool runner_set_staging_aside(struct runner *runner, uint64_t size);
/*
 * worker_send() for a job whose blocks lie in those bytes. All such jobs must have been collected
 * before the next runner_execute().
 */
size_t runner_send(struct runner *runner, struct worker *worker, const struct launch_job *job);
