/* One execution, from the recorded launch to its outputs. runner.h lists the steps. */
#include "replay/runner/runner_private.h"

#include <assert.h>

#include "replay/runner/policy.h"
#include "replay/runner/worker/rgba_image.h"

struct cached_plan {
	struct cached_plan *next;
	struct setup setup;
	struct plan plan;
};

static const struct variation no_variation;

struct execution execution_from_outcome(const struct job_outcome *outcome)
{
	return (struct execution){
		.reason = outcome->reason,
		.kind = outcome->kind,
		.status = outcome->status,
		.log = outcome->log,
		.printed = outcome->printed,
		.stdout_text = outcome->stdout_text,
		.duration_ns = outcome->duration_ns,
	};
}

static struct execution refuse(const char *reason)
{
	return (struct execution){must(reason), .kind = OUTCOME_UNSUPPORTED};
}

/* The worker's digests are trusted only where they equal recorded ones. */
static struct byte_source *outputs_in_place(struct runner *runner, const struct plan *plan,
					    const struct job_outcome *outcome, struct arena *arena)
{
	struct byte_source *outputs =
		must(arena_alloc(arena, plan->job.block_count, sizeof *outputs));
	struct input_cache *cache = &runner->input_cache;

	for (size_t i = 0; i < plan->job.block_count; i++) {
		const struct block *block = &plan->job.blocks[i];
		const struct access *access = &plan->command->accesses[i];
		const struct digest *reported = outcome_chunks(outcome, &plan->job, i);
		struct content content =
			input_cache_rehash(cache, &runner->staging, block, reported);

		if (reported && !content_equal(&content, &access->after) &&
		    !content_equal(&content, &access->before))
			content = input_cache_rehash(cache, &runner->staging, block, NULL);
		outputs[i] =
			(struct byte_source){content, .data = runner->staging.data + block->offset};
	}
	return outputs;
}

static uint64_t kernel_limit(const struct execution_request *request)
{
	uint64_t limit_ns = request->variation->limit_ns;

	if (!limit_ns)
		limit_ns = policy_kernel_limit(&request->launch->command, request->setup);
	/* The program has been built, so the kernel gets a second even past the deadline. */
	return MIN(limit_ns, MAX(runner_time_left(request->runner), NS_PER_S));
}

static struct execution run_kernel(const struct execution_request *request, struct worker *worker)
{
	struct runner *runner = request->runner;
	struct plan *streamed = request->streamed;
	struct launch_job *job = streamed ? &streamed->job : &request->layout->job;
	struct error err;

	if (streamed) {
		if (plan_load(streamed, runner->reader, worker->staging, &err) < 0)
			return refuse(runner_fail(runner, &err));
		streamed->is_loaded = false;
		input_cache_invalidate(&runner->input_cache, job, &worker->target->device);
	} else {
		memory_layout_load(request->layout, worker->staging);
	}
	job->program = request->recipe->key;

	struct job_outcome outcome =
		worker_launch(worker, job, kernel_limit(request), request->arena);
	struct execution execution = execution_from_outcome(&outcome);

	execution.was_built = true;
	if (outcome.kind == OUTCOME_DONE && streamed)
		execution.outputs = outputs_in_place(runner, streamed, &outcome, request->arena);
	else if (outcome.kind == OUTCOME_DONE)
		memory_layout_collect(request->layout, worker->staging, &execution, request->arena);
	return execution;
}

static struct execution build_and_run(const struct execution_request *request,
				      struct worker *worker)
{
	struct runner *runner = request->runner;
	bool is_suspect = worker_is_suspect(worker);
	struct error err;

	if (request->layout && staging_reserve(worker->staging, request->layout->size, &err) < 0)
		return refuse(
			arena_printf(request->arena, "it needs too much memory: %s", err.text));
	if (!runner_time_left(runner))
		return (struct execution){"the time was up", .kind = OUTCOME_TIMED_OUT};
	worker->cutoff_ns = runner->cutoff_ns;

	struct job_outcome built = builder_build(&runner->builder, worker, request->recipe,
						 request->setup->side->timeout_ns);
	struct execution execution = built.kind == OUTCOME_DONE ? run_kernel(request, worker)
								: execution_from_outcome(&built);

	execution.is_suspect = is_suspect;
	return execution;
}

static struct execution execute_in_fresh_worker(const struct execution_request *request,
						struct worker_set *set)
{
	struct worker *lasting = worker_pool_lasting(request->runner, set, request->setup);
	struct worker fresh = worker_pool_fresh(request->runner, set, request->setup);

	if (request->variation->variables)
		fresh.variables = request->variation->variables;

	struct execution execution = build_and_run(request, &fresh);
	worker_stop(&fresh);
	if (!request->variation->is_recheck || !execution.reason || !lasting->child.pid)
		return execution;
	/* The device may have no room for two processes. */
	worker_stop(lasting);
	return execute_in_fresh_worker(request, set);
}

static struct execution execute_in_lasting_worker(const struct execution_request *request,
						  struct worker_set *set)
{
	struct worker *lasting = worker_pool_lasting(request->runner, set, request->setup);
	struct execution execution = build_and_run(request, lasting);
	struct error err;

	if (request->variation->is_repeat)
		return execution;

	int needs_retry = policy_needs_retry(request->launch, &execution, &err);
	if (needs_retry < 0)
		return refuse(runner_fail(request->runner, &err));
	if (needs_retry) {
		/* The crash has ended the worker's process, so this starts a fresh one. */
		execution = build_and_run(request, lasting);
		execution.is_retry = true;
	}
	return execution;
}

struct execution execute_request(const struct execution_request *request)
{
	const struct variation *variation = request->variation;

	assert(request->runner->is_streaming == (request->streamed != NULL));
	if (request->recipe->reason)
		return refuse(request->recipe->reason);

	struct worker_set *set =
		worker_pool_acquire(request->runner, request->recipe, variation->is_timed);
	struct execution execution = variation->is_isolated || variation->is_recheck
					     ? execute_in_fresh_worker(request, set)
					     : execute_in_lasting_worker(request, set);

	worker_pool_release(request->runner, set, variation->is_timed);
	return execution;
}

static bool has_svm_or_usm(const struct launch_job *job)
{
	for (size_t i = 0; i < job->block_count; i++)
		if (job->blocks[i].address)
			return true;
	return false;
}

static int make_plan(struct runner *runner, struct prepared_launch *launch,
		     const struct setup *setup, struct plan *plan, struct error *err)
{
	struct planner planner = {
		.reader = runner->reader,
		.side = setup->side,
		.recorded = launch->recorded,
		.target = &setup->target->device,
		.staging = &runner->staging,
		.input_cache = runner->is_streaming ? &runner->input_cache : NULL,
	};

	/* A prepared launch has its inputs, so they are loaded here only to search for pointers. */
	if (!runner->is_streaming) {
		if (plan_outline(plan, &planner, &launch->command, &launch->arena, err) < 0)
			return -1;
		if (!has_svm_or_usm(&plan->job))
			return 0;
	}
	return plan_launch(plan, &planner, &launch->command, &launch->arena, err);
}

static void use_rgba_images(struct launch_job *job)
{
	for (size_t i = 0; i < job->block_count; i++)
		job->blocks[i].is_rgba = job->blocks[i].kind == BLOCK_IMAGE &&
					 rgba_can_stand_in(&job->blocks[i].image);
}

/* NULL if the capture is damaged. */
static struct plan *plan_for(struct runner *runner, struct prepared_launch *launch,
			     const struct setup *setup)
{
	struct cached_plan *cached;
	struct error err;

	for (cached = launch->plans; cached; cached = cached->next)
		if (cached->setup.target == setup->target && cached->setup.side == setup->side)
			return &cached->plan;
	/* A second plan could drop the first one's blocks from the input cache. */
	assert(!runner->is_streaming || !launch->plans);
	cached = must(arena_alloc(&launch->arena, 1, sizeof *cached));
	*cached = (struct cached_plan){launch->plans, .setup = *setup};
	if (make_plan(runner, launch, setup, &cached->plan, &err) < 0) {
		runner_fail(runner, &err);
		return NULL;
	}
	if (setup->target == launch->rgba_target)
		use_rgba_images(&cached->plan.job);
	launch->plans = cached;
	return &cached->plan;
}

/* Lets the device open while the inputs of a program's first launch are loaded. */
static void warm_up(struct runner *runner, const struct setup *setup, const struct recipe *recipe)
{
	struct error ignored;

	if (!builder_outcome(&runner->builder, recipe) &&
	    staging_reserve(&runner->staging, 0, &ignored) == 0)
		worker_warm_up(runner_lasting_worker(runner, setup));
}

static struct execution refuse_without_recipe(const struct runner *runner)
{
	return refuse(runner->has_error ? runner_error(runner)
					: "the device is not on this machine");
}

struct execution runner_execute(struct runner *runner, struct prepared_launch *launch,
				const struct setup *setup, const struct variation *variation,
				struct arena *arena)
{
	const char *reason = why_not_replayable(&launch->command, arena);

	if (reason)
		return refuse(reason);

	const struct recipe *recipe = runner_recipe(runner, launch, setup);
	if (!recipe)
		return refuse_without_recipe(runner);
	if (runner->is_streaming)
		warm_up(runner, setup, recipe);

	struct plan *plan = plan_for(runner, launch, setup);
	if (!plan)
		return refuse(runner_error(runner));
	if (plan->reason)
		return refuse(arena_strdup(arena, plan->reason));
	if (!variation)
		variation = &no_variation;

	struct execution_request request = {
		.runner = runner,
		.launch = launch,
		.setup = setup,
		.variation = variation,
		.arena = arena,
		.recipe = recipe_vary(recipe, variation, arena),
	};
	struct memory_layout layout;
	if (runner->is_streaming) {
		assert(!variation->range && !variation->inputs && !variation->extras);
		request.streamed = plan;
	} else {
		layout = memory_layout_of_launch(&plan->job, launch, variation, arena);
		request.layout = &layout;
	}

	struct execution execution = execute_request(&request);
	execution.plan = plan;
	return execution;
}

struct execution runner_probe(struct runner *runner, const struct prepared_launch *launch,
			      const struct setup *setup, const struct variation *variation,
			      const struct probe *probe, struct arena *arena)
{
	const struct recipe *recipe = runner_recipe(runner, launch, setup);
	struct memory_layout layout = memory_layout_of_probe(probe, arena);

	if (!recipe)
		return refuse_without_recipe(runner);
	if (!variation)
		variation = &no_variation;
	if (variation->range)
		layout.job.range = *variation->range;
	recipe = recipe_for_probe(recipe_vary(recipe, variation, arena), variation->preamble, probe,
				  arena);
	return execute_request(&(struct execution_request){runner, launch, setup, variation, arena,
							   recipe, .layout = &layout});
}

struct job_outcome runner_describe(struct runner *runner, const struct setup *setup,
				   const struct recipe *recipe, const char *kernel,
				   struct arena *arena)
{
	struct worker_set *set = worker_pool_acquire(runner, recipe, false);
	struct worker *worker = worker_pool_lasting(runner, set, setup);

	worker->cutoff_ns = runner->cutoff_ns;

	struct job_outcome outcome =
		builder_build(&runner->builder, worker, recipe, setup->side->timeout_ns);
	if (outcome.kind == OUTCOME_DONE)
		outcome = worker_describe(worker, recipe->key, kernel, arena);
	worker_pool_release(runner, set, false);
	return outcome;
}

bool runner_set_staging_aside(struct runner *runner, uint64_t size)
{
	struct error ignored;

	assert(runner->is_streaming);
	if (staging_reserve(&runner->staging, size, &ignored) < 0)
		return false;
	if (runner->input_cache.floor != size)
		input_cache_clear(&runner->input_cache, size);
	return true;
}

size_t runner_send(struct runner *runner, struct worker *worker, const struct launch_job *job)
{
	input_cache_invalidate(&runner->input_cache, NULL, &worker->target->device);
	return worker_send(worker, job);
}
