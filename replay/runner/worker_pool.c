/* Decides which worker an execution gets, and when it may start. */
#include "replay/runner/runner_private.h"

#include <assert.h>

#include "lib/driver/driver.h"

static size_t set_count(const struct runner *runner)
{
	return MAX_POOL_THREADS * runner->catalog->count;
}

struct worker worker_pool_fresh(struct runner *runner, struct worker_set *set,
				const struct setup *setup)
{
	return (struct worker){
		.target = setup->target,
		.staging = runner->is_streaming ? &runner->staging : &set->staging,
		.profiling = setup->side->preset == PRESET_PROFILER,
		.variables = runner->variables,
		.pool_lock = runner->is_streaming ? NULL : &runner->task_pool.pool_lock,
		.initialized_memory = runner->initialized_memory,
	};
}

struct worker *worker_pool_lasting(struct runner *runner, struct worker_set *set,
				   const struct setup *setup)
{
	struct worker *worker = &set->workers[setup->side->preset == PRESET_PROFILER];

	if (!worker->target) {
		*worker = worker_pool_fresh(runner, set, setup);
		/* The setup's target may be a changed copy, but this worker serves all setups. */
		worker->target = &runner->catalog->targets[setup->target->index];
	}
	return worker;
}

struct worker *runner_lasting_worker(struct runner *runner, const struct setup *setup)
{
	assert(runner->is_streaming && setup->target->index < runner->catalog->count);
	return worker_pool_lasting(
		runner, &runner->worker_sets[MAX_POOL_THREADS * setup->target->index], setup);
}

void runner_stop_workers(struct runner *runner)
{
	for (size_t i = 0; i < set_count(runner); i++) {
		worker_stop(&runner->worker_sets[i].workers[0]);
		worker_stop(&runner->worker_sets[i].workers[1]);
		staging_free(&runner->worker_sets[i].staging);
	}
}

static bool has_program(const struct worker_set *set, const struct recipe *recipe)
{
	return worker_has_program(&set->workers[0], recipe->key) ||
	       worker_has_program(&set->workers[1], recipe->key);
}

/*
 * A lane keeps its set until it is done with the launch, since an experiment may look at what the
 * last execution left in the process. An accelerator may admit no second process, so there all
 * lanes share one set.
 */
static struct worker_set *claim_set(struct runner *runner, const struct recipe *recipe)
{
	const struct target *target = recipe->name.target;
	struct worker_set *first = &runner->worker_sets[MAX_POOL_THREADS * target->index];
	struct worker_set *best = NULL;

	if (runner->is_streaming || !(target->device.type & CL_DEVICE_TYPE_CPU))
		return first;
	for (struct worker_set *set = first; set < first + MAX_POOL_THREADS; set++) {
		if (set->is_claimed && set->lane == task_pool_lane())
			return set;
		if (!set->is_claimed &&
		    (!best || (has_program(set, recipe) && !has_program(best, recipe))))
			best = set;
	}
	/* There are as many sets as lanes, and this lane has none. */
	assert(best);
	best->is_claimed = true;
	best->lane = task_pool_lane();
	return best;
}

void runner_release_workers(struct runner *runner)
{
	for (size_t i = 0; i < set_count(runner); i++)
		if (runner->worker_sets[i].lane == task_pool_lane())
			runner->worker_sets[i].is_claimed = false;
}

struct worker_set *worker_pool_acquire(struct runner *runner, const struct recipe *recipe,
				       bool is_timed)
{
	struct worker_set *set = claim_set(runner, recipe);

	while (set->is_busy || runner->is_timing)
		task_pool_wait(&runner->task_pool);
	set->is_busy = true;
	runner->is_timing = is_timed;
	while (is_timed && runner->active_executions)
		task_pool_wait(&runner->task_pool);
	runner->active_executions++;
	return set;
}

void worker_pool_release(struct runner *runner, struct worker_set *set, bool is_timed)
{
	set->is_busy = false;
	if (is_timed)
		runner->is_timing = false;
	runner->active_executions--;
	if (!runner->is_streaming)
		task_pool_notify(&runner->task_pool);
}
