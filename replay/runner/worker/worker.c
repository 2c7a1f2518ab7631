#include "replay/runner/worker/worker.h"

#include <assert.h>

#include "lib/driver/describe.h"
#include "lib/util/text_buffer.h"
#include "lib/util/util.h"
#include "replay/runner/policy.h"
#include "replay/runner/worker/executor.h"

/* At an instruction that it lacks, Oclgrind prints this, drops the kernel and reports success. */
#define OCLGRIND_GIVES_UP "OCLGRIND FATAL ERROR"

/*
 * Oclgrind would print OCLGRIND_GIVES_UP to its log file instead, and not at all after the first
 * 1,000 errors of a process.
 */
static void force_oclgrind_messages(void)
{
	unsetenv("OCLGRIND_LOG");
	must_succeed(setenv("OCLGRIND_MAX_ERRORS", "4294967295", true) == 0);
}

static struct executor_options options_of(const struct worker *worker)
{
	return (struct executor_options){worker->profiling, worker->initialized_memory};
}

static void serve(const struct parent_link *parent, const void *context)
{
	const struct worker *worker = context;

	force_oclgrind_messages();
	for (const char *const *at = worker->variables; at && *at; at++)
		must_succeed((strchr(*at, '=') ? putenv((char *)*at) : unsetenv(*at)) == 0);
	executor_serve(parent, worker->target, worker->staging->fd, options_of(worker));
}

/* What the catalog's process is told, with the staging buffer's file, to make it a worker. */
struct handover {
	uint64_t position;
	struct executor_options options;
};

void worker_await_target(const struct parent_link *parent, const void *library)
{
	SCOPED_ARENA(arena);
	struct handover handover;
	struct loaded_driver driver;
	struct error ignored;
	int staging_fd = wire_receive_file(parent->socket, &handover, sizeof handover);

	if (staging_fd < 0 || loaded_driver_open(&driver, library, &arena, &ignored) < 0 ||
	    handover.position >= driver.device_count)
		return;

	const struct driver_device *device = &driver.devices[handover.position];
	struct target target = {.library = library, .position = handover.position};
	must_succeed(describe_device(device->cl, device->id, &target.device, &arena));
	force_oclgrind_messages();
	executor_serve(parent, &target, staging_fd, handover.options);
}

static bool adopt_catalog_process(struct worker *worker)
{
	SCOPED_ARENA(arena);
	struct child *process = worker->target->process;
	struct handover handover = {worker->target->position, options_of(worker)};

	if (!process || !process->pid || worker->variables ||
	    !wire_send_file(process->socket, worker->staging->fd, &handover, sizeof handover))
		return false;
	child_take_output(process, &arena);
	worker->child = *process;
	process->pid = 0;
	return true;
}

static int ensure_started(struct worker *worker, struct error *err)
{
	if (worker->child.pid || adopt_catalog_process(worker))
		return 0;
	return child_start(&worker->child, serve, worker, err);
}

void worker_warm_up(struct worker *worker)
{
	struct error ignored;

	ensure_started(worker, &ignored);
}

/* Sends `request`, if any, and waits for an outcome. `subject` is blamed if none comes. */
static struct job_outcome exchange(struct worker *worker, const struct message *request,
				   struct child_limits limits, const char *subject,
				   struct arena *arena)
{
	struct child *child = &worker->child;
	SCOPED_MESSAGE(reply);
	struct job_outcome outcome;
	struct text_buffer copy;
	struct error err;

	if (ensure_started(worker, &err) < 0)
		return (struct job_outcome){OUTCOME_REFUSED,
					    .reason = must(arena_strdup(arena, err.text))};
	limits.pool_lock = worker->pool_lock;
	child->must_keep = OCLGRIND_GIVES_UP;
	child->stdout_copy = text_buffer_open(&copy);
	if (child_exchange(child, request, &reply, limits))
		outcome = outcome_take(&reply, arena);
	else
		outcome = (struct job_outcome){
			child->timed_out ? OUTCOME_TIMED_OUT : OUTCOME_CRASHED,
			.reason = must(arena_printf(arena, "%s %s", subject, child->end_reason))};
	child->stdout_copy = NULL;
	outcome.stdout_text = text_buffer_close(&copy, arena);
	outcome.printed = child_take_output(child, arena);
	if (outcome.kind == OUTCOME_CRASHED || outcome.kind == OUTCOME_TIMED_OUT)
		worker_stop(worker);
	return outcome;
}

bool worker_has_program(const struct worker *worker, struct digest key)
{
	return MAP_FIND(&worker->programs, key);
}

struct job_outcome worker_build(struct worker *worker, const struct program_job *job,
				uint64_t limit_ns, struct arena *arena)
{
	SCOPED_MESSAGE(request);

	message_put_number(&request, JOB_PROGRAM);
	program_job_put(&request, job);

	struct child_limits limits = {.preparation_ns =
					      policy_compiler_limit(limit_ns, worker->cutoff_ns)};
	struct job_outcome outcome = exchange(worker, &request, limits, "the compiler", arena);
	if (outcome.kind == OUTCOME_DONE)
		MAP_MARK(&worker->programs, job->key);
	return outcome;
}

static void put_launch(struct worker *worker, const struct launch_job *job, struct message *request)
{
	struct launch_job sized = *job;

	assert(worker_has_program(worker, job->program));
	sized.staging_size = worker->staging->size;
	message_put_number(request, JOB_LAUNCH);
	launch_job_put(request, &sized);
	worker->launches++;
}

static struct job_outcome detect_oclgrind_abort(struct job_outcome outcome, struct arena *arena)
{
	const char *at = outcome.printed ? strstr(outcome.printed, OCLGRIND_GIVES_UP) : NULL;

	if (!at)
		return outcome;
	at += strcspn(at, "\n");
	at += strspn(at, "\n");
	return (struct job_outcome){OUTCOME_UNSUPPORTED,
				    .reason =
					    must(arena_printf(arena, "Oclgrind cannot run it: %.*s",
							      (int)strcspn(at, "\n"), at))};
}

static struct job_outcome exchange_launch(struct worker *worker, const struct message *request,
					  uint64_t limit_ns, struct arena *arena)
{
	struct child_limits limits = {policy_compiler_limit(limit_ns, worker->cutoff_ns),
				      .work_ns = limit_ns};

	return detect_oclgrind_abort(exchange(worker, request, limits, "the kernel", arena), arena);
}

struct job_outcome worker_launch(struct worker *worker, const struct launch_job *job,
				 uint64_t limit_ns, struct arena *arena)
{
	SCOPED_MESSAGE(request);

	put_launch(worker, job, &request);
	return exchange_launch(worker, &request, limit_ns, arena);
}

size_t worker_send(struct worker *worker, const struct launch_job *job)
{
	SCOPED_MESSAGE(request);

	put_launch(worker, job, &request);
	return child_post(&worker->child, &request) ? request.size : 0;
}

struct job_outcome worker_collect(struct worker *worker, uint64_t limit_ns, struct arena *arena)
{
	return exchange_launch(worker, NULL, limit_ns, arena);
}

struct job_outcome worker_describe(struct worker *worker, struct digest program, const char *kernel,
				   struct arena *arena)
{
	SCOPED_MESSAGE(request);

	message_put_number(&request, JOB_DESCRIBE);
	message_put(&request, &program, sizeof program);
	message_put_text(&request, kernel);

	struct child_limits limits = {.preparation_ns =
					      policy_compiler_limit(0, worker->cutoff_ns)};
	return exchange(worker, &request, limits, "the runtime", arena);
}

void worker_stop(struct worker *worker)
{
	child_stop(&worker->child);
	map_free(&worker->programs);
	worker->launches = 0;
}
