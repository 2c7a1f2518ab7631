/* Where a lab's runs take place, and who may run when. */
#include "replay/runner/runner_private.h"

#include "lib/base/clock.h"
#include "lib/driver/driver.h"
#include "replay/runner/context_properties.h"

/* One device's workers, for one run at a time. */
struct worker_set {
	struct staging_buffer staging;
	/* Without and with profiling. */
	struct worker workers[2];
	bool is_busy;
	/* Whether a lane has it for the launch in hand, and which. */
	bool is_claimed;
	size_t lane;
};

void worker_pool_open(struct runner *runner)
{
	size_t count = MAX_POOL_THREADS * runner->catalog->count;
	struct context_properties context = context_properties_read(runner->reader);

	runner->worker_sets = must(arena_alloc(&runner->arena, count, sizeof *runner->worker_sets));
	for (size_t i = 0; i < 2 * count; i++)
		runner->worker_sets[i / 2].workers[i % 2] =
			(struct worker){&runner->catalog->targets[i / 2 / MAX_POOL_THREADS],
					&runner->worker_sets[i / 2].staging, .profiling = i % 2,
					.pool_lock = &runner->task_pool.pool_lock,
					.initialized_memory = context.initialized_memory};
}

void worker_pool_close(struct runner *runner)
{
	for (size_t i = 0; i < MAX_POOL_THREADS * runner->catalog->count; i++) {
		worker_stop(&runner->worker_sets[i].workers[0]);
		worker_stop(&runner->worker_sets[i].workers[1]);
		staging_free(&runner->worker_sets[i].staging);
	}
}

/* 0 if it is claimed. There is one for each lane, so some other is not. */
static unsigned fitness(const struct worker_set *set, const struct recipe *recipe)
{
	bool has_program = worker_has_program(&set->workers[0], recipe->key) ||
			   worker_has_program(&set->workers[1], recipe->key);

	return set->is_claimed ? 0 : 1U + has_program;
}

/*
 * All runs of a launch on one device are made in one process, since an experiment may look at what
 * the last run left there. An accelerator may admit no second process, so the lanes share its one.
 */
static struct worker_set *claim_set(struct runner *runner, const struct execution_request *request)
{
	const struct target *target = request->setup->target;
	struct worker_set *first = &runner->worker_sets[MAX_POOL_THREADS * target->index],
			  *best = first;

	if (!(target->device.type & CL_DEVICE_TYPE_CPU))
		return first;
	for (struct worker_set *at = first; at < first + MAX_POOL_THREADS; at++) {
		if (at->is_claimed && at->lane == task_pool_lane())
			return at;
		if (fitness(at, request->recipe) > fitness(best, request->recipe))
			best = at;
	}
	best->is_claimed = true;
	best->lane = task_pool_lane();
	return best;
}

void runner_release_workers(struct runner *runner)
{
	for (size_t i = 0; i < MAX_POOL_THREADS * runner->catalog->count; i++)
		runner->worker_sets[i].is_claimed &=
			runner->worker_sets[i].lane != task_pool_lane();
}

static void acquire_set(struct runner *runner, struct worker_set *set, bool is_timed)
{
	while (set->is_busy || runner->is_timing)
		task_pool_wait(&runner->task_pool);
	set->is_busy = true;
	runner->is_timing = is_timed;
	while (is_timed && runner->active_executions)
		task_pool_wait(&runner->task_pool);
	runner->active_executions++;
}

static void release_set(struct runner *runner, struct worker_set *set, bool is_timed)
{
	set->is_busy = false;
	runner->is_timing &= !is_timed;
	runner->active_executions--;
	task_pool_notify(&runner->task_pool);
}

static struct execution attempt(struct runner *runner, struct worker_set *set,
				struct worker *worker, const struct execution_request *request,
				struct arena *arena)
{
	struct job_outcome outcome = {OUTCOME_TIMED_OUT, .reason = "the time was up"};
	const struct memory_layout *layout = request->layout;
	bool was_built = false;

	if (runner_time_left(runner))
		outcome = builder_build(&runner->builder, worker, request->recipe, 0);
	if (outcome.kind == OUTCOME_DONE) {
		/* What has been built deserves a moment to run. */
		uint64_t left = MAX(runner_time_left(runner), NS_PER_S);

		was_built = true;
		memory_layout_load(layout, &set->staging);
		outcome = worker_launch(worker, &layout->job,
					MIN(request->variation->limit_ns, left), arena);
	}

	struct execution result = {outcome.reason,  outcome.kind,
				   was_built,	    outcome.log,
				   outcome.printed, .duration_ns = outcome.duration_ns};
	result.stdout_text = outcome.stdout_text;
	if (outcome.kind == OUTCOME_DONE)
		memory_layout_collect(layout, &set->staging, &result, arena);
	return result;
}

static struct execution run_at(struct runner *runner, struct worker_set *set,
			       const struct execution_request *request, struct arena *arena)
{
	const struct setup *setup = request->setup;
	bool profiling = setup->side->preset == PRESET_PROFILER;
	struct worker own = {setup->target,
			     &set->staging,
			     profiling,
			     request->variation->variables,
			     .pool_lock = &runner->task_pool.pool_lock,
			     .initialized_memory = set->workers[0].initialized_memory};
	struct worker *worker = request->variation->is_isolated ? &own : &set->workers[profiling];
	bool is_suspect = worker->launches;
	struct error err;

	if (staging_reserve(&set->staging, request->layout->size, &err) < 0)
		return execution_refused(
			must(arena_printf(arena, "it needs too much memory: %s", err.text)));
	worker->deadline_ns = runner->cutoff_ns;

	struct execution result = attempt(runner, set, worker, request, arena);
	if (result.kind == OUTCOME_CRASHED && is_suspect)
		result = attempt(runner, set, worker, request, arena);
	worker_stop(&own);
	return result;
}

struct execution stations_run(struct runner *runner, const struct execution_request *request,
			      struct arena *arena)
{
	bool is_timed = request->variation->is_timed;

	if (request->recipe->reason)
		return execution_refused(request->recipe->reason);
	request->layout->job.program = request->recipe->key;

	struct worker_set *set = claim_set(runner, request);
	acquire_set(runner, set, is_timed);

	struct execution result = run_at(runner, set, request, arena);
	release_set(runner, set, is_timed);
	return result;
}
