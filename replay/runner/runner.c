#include "replay/runner/runner_private.h"

#include "lib/base/clock.h"
#include "lib/base/number.h"
#include "lib/store/parallel_hash.h"
#include "replay/runner/kernel_probe.h"
#include "replay/runner/plan/plan.h"

/* Without a limit of its own a kernel gets this, and a multiple of its recorded time. */
#define BASE_LIMIT_NS (30 * NS_PER_S)
#define SLOWDOWN 100
/* How often the inputs and results of a launch are in memory at once, as a rule. */
#define COPIES 6

struct side_recipes {
	struct side_recipes *next;
	struct edits edits;
	struct recipes recipes;
	struct notes notes;
};

struct cached_plan {
	struct cached_plan *next;
	struct setup setup;
	struct plan plan;
};

static const struct variation no_variation;

struct runner *runner_open(struct reader *reader, const struct catalog *catalog,
			   const struct compare_options *compare_options)
{
	struct runner *runner = must(calloc(1, sizeof *runner));

	*runner = (struct runner){reader, catalog, compare_options,
				  types_open(reader, probe_list_kernels),
				  .deadlines_ns = {UINT64_MAX}};
	task_pool_open(&runner->task_pool);
	worker_pool_open(runner);
	return runner;
}

void runner_close(struct runner *runner)
{
	if (!runner)
		return;
	worker_pool_close(runner);
	task_pool_close(&runner->task_pool);
	for (struct side_recipes *at = runner->sides; at; at = at->next) {
		recipes_free(&at->recipes);
		arena_free(&at->notes.arena);
	}
	staging_free(&runner->staging);
	builder_free(&runner->builder);
	types_close(runner->types);
	arena_free(&runner->arena);
	free(runner);
}

struct types *runner_types(const struct runner *runner)
{
	return runner->types;
}

const char *runner_error(const struct runner *runner)
{
	return runner->has_error ? runner->error.text : NULL;
}

const char *runner_fail(struct runner *runner, const struct error *err)
{
	if (!runner->has_error)
		runner->error = *err;
	runner->has_error = true;
	return runner->error.text;
}

/* Takes the result of a call that reports into lab->damage, and says whether all is well. */
static bool runner_check(struct runner *runner, int result)
{
	runner->has_error |= result < 0;
	return !runner->has_error;
}

void runner_set_deadline(struct runner *runner, uint64_t deadline_ns)
{
	runner->deadlines_ns[task_pool_lane()] = deadline_ns;
}

void runner_set_cutoff(struct runner *runner, uint64_t cutoff_ns)
{
	runner->cutoff_ns = cutoff_ns;
}

uint64_t runner_time_left(const struct runner *runner)
{
	uint64_t now = clock_ns(), deadline_ns = runner->deadlines_ns[task_pool_lane()];

	return now < deadline_ns ? deadline_ns - now : 0;
}

size_t runner_max_parallel(struct runner *runner)
{
	size_t width = MIN(usable_cores(), MAX_POOL_THREADS);
	struct error ignored;

	while (width > 1 &&
	       staging_reserve(&runner->staging, width * runner->max_reserved, &ignored) < 0)
		width--;
	return width;
}

void runner_run_tasks(struct runner *runner, size_t count, size_t width, task_function *task,
		      void *context)
{
	for (size_t lane = 1; lane < MAX_POOL_THREADS; lane++)
		runner->deadlines_ns[lane] = runner->deadlines_ns[0];
	task_pool_run(&runner->task_pool, count, width, task, context);
}

void runner_run_subtasks(struct runner *runner, size_t count, task_function *task, void *context)
{
	task_pool_run_subtasks(&runner->task_pool, count, count, task, context);
}

static struct side_recipes *recipes_for(struct runner *runner, const struct side *side)
{
	struct side_recipes *at = runner->sides;

	while (at && at->edits.side != side)
		at = at->next;
	if (at)
		return at;
	at = must(arena_alloc(&runner->arena, 1, sizeof *at));
	*at = (struct side_recipes){runner->sides,
				    {.side = side},
				    .recipes = {runner->reader, &at->edits, .notes = &at->notes}};
	return runner->sides = at;
}

int runner_add_side(struct runner *runner, const struct side *side, const struct survey *survey,
		    struct error *err)
{
	return edits_resolve(&recipes_for(runner, side)->edits, side, runner->reader, survey,
			     &runner->arena, err);
}

void runner_copy_notes(struct runner *runner, const struct side *side, struct notes *notes)
{
	struct side_recipes *own = recipes_for(runner, side);

	for (size_t i = 0; i < own->notes.count; i++)
		notes_add(notes, "%s", own->notes.items[i]);
}

int runner_reserve_memory(struct runner *runner, const struct command *command, struct error *err)
{
	uint64_t size = 0;

	for (size_t i = 0; i < command->access_count; i++)
		size += command->accesses[i].region.width;
	if (staging_reserve(&runner->staging, COPIES * size, err) < 0)
		return fail(err, "it needs %s of memory: %s", number_size(COPIES * size).text,
			    err->text);
	runner->max_reserved = MAX(runner->max_reserved, COPIES * size);
	return 0;
}

int prepared_launch_load(struct prepared_launch *launch, struct reader *reader,
			 const struct command *command, struct error *err)
{
	*launch = (struct prepared_launch){
		.kernel = reader_kernel(reader, command->launch.kernel, err)};

	struct arena *arena = &launch->arena;
	const struct build *build =
		launch->kernel ? reader_build(reader, launch->kernel->build, err) : NULL;
	struct bytes *inputs = must(arena_alloc(arena, command->access_count, sizeof *inputs));
	struct byte_source *outputs =
		must(arena_alloc(arena, command->access_count, sizeof *outputs));

	if (!build || !(launch->recorded = reader_device(reader, build->device, err)))
		return -1;
	launch->command = *(struct command *)must(record_copy(RECORD_COMMAND, command, arena));
	launch->inputs = inputs;
	launch->outputs = command->state == STATE_DONE ? outputs : NULL;
	for (size_t i = 0; i < command->access_count; i++) {
		const struct access *access = &command->accesses[i];
		void *data = arena_alloc(arena, access->before.size, 1);

		if (!data)
			return fail_no_memory(err);
		if (reader_read(reader, &access->before, 0, data, access->before.size, err) < 0)
			return -1;
		inputs[i] = (struct bytes){data, access->before.size};
		outputs[i] = (struct byte_source){access->after, .reader = reader};
	}
	return 0;
}

void prepared_launch_free(struct prepared_launch *launch)
{
	arena_free(&launch->arena);
}

const struct recipe *runner_recipe(struct runner *runner, const struct prepared_launch *launch,
				   const struct setup *setup)
{
	if (!setup->target || runner->has_error)
		return NULL;

	const struct recipe *recipe =
		recipes_get(&recipes_for(runner, setup->side)->recipes, launch->kernel->build,
			    setup->target, &runner->error);
	runner_check(runner, recipe ? 0 : -1);
	return recipe;
}

const char *runner_build_log(const struct runner *runner, const struct recipe *recipe)
{
	const struct job_outcome *outcome = builder_outcome(&runner->builder, recipe);

	return outcome ? outcome->log : NULL;
}

/* A full plan loads all the memory to look for pointers, which only SVM and USM can have. */
static int make_plan(struct plan *plan, const struct planner *planner,
		     struct prepared_launch *launch, struct error *err)
{
	if (plan_outline(plan, planner, &launch->command, &launch->arena, err) < 0)
		return -1;
	for (size_t i = 0; i < plan->job.block_count; i++)
		if (plan->job.blocks[i].address)
			return plan_launch(plan, planner, &launch->command, &launch->arena, err);
	return 0;
}

static const struct plan *plan_for(struct runner *runner, struct prepared_launch *launch,
				   const struct setup *setup)
{
	struct planner planner = {runner->reader,	  setup->side,	    launch->recorded,
				  &setup->target->device, &runner->staging, NULL};
	struct cached_plan *at = launch->plans;

	while (at && (at->setup.target != setup->target || at->setup.side != setup->side))
		at = at->next;
	if (at)
		return &at->plan;
	at = must(arena_alloc(&launch->arena, 1, sizeof *at));
	*at = (struct cached_plan){launch->plans, .setup = *setup};
	if (!runner_check(runner, make_plan(&at->plan, &planner, launch, &runner->error)))
		return NULL;
	launch->plans = at;
	return &at->plan;
}

static struct execution no_recipe(const struct runner *runner)
{
	return execution_refused(runner->has_error ? runner->error.text
						   : "the device is not on this machine");
}

static struct variation with_limit(const struct variation *given,
				   const struct prepared_launch *launch, const struct setup *setup)
{
	struct variation variation = given ? *given : no_variation;

	if (!variation.limit_ns)
		variation.limit_ns = setup->side->timeout_ns;
	if (!variation.limit_ns)
		variation.limit_ns = BASE_LIMIT_NS +
				     MIN(launch->command.duration_ns, 3600 * NS_PER_S) * SLOWDOWN;
	return variation;
}

struct execution runner_execute(struct runner *runner, struct prepared_launch *launch,
				const struct setup *setup, const struct variation *given,
				struct arena *arena)
{
	struct variation variation = with_limit(given, launch, setup);
	const struct recipe *recipe = runner_recipe(runner, launch, setup);
	const struct plan *plan = recipe ? plan_for(runner, launch, setup) : NULL;

	if (!plan)
		return no_recipe(runner);
	if (plan->reason)
		return execution_refused(plan->reason);

	struct memory_layout layout =
		memory_layout_of_launch(&plan->job, launch, &variation, arena);
	recipe = recipe_vary(recipe, &variation, arena);
	return stations_run(runner, &(struct execution_request){setup, &variation, recipe, &layout},
			    arena);
}

struct execution runner_probe(struct runner *runner, const struct prepared_launch *launch,
			      const struct setup *setup, const struct variation *given,
			      const struct probe *probe, struct arena *arena)
{
	struct variation variation = with_limit(given, launch, setup);
	const struct recipe *recipe = runner_recipe(runner, launch, setup);

	if (!recipe)
		return no_recipe(runner);

	struct memory_layout layout = memory_layout_of_probe(probe, arena);
	if (variation.range)
		layout.job.range = *variation.range;
	recipe = recipe_for_probe(recipe_vary(recipe, &variation, arena), variation.preamble, probe,
				  arena);
	return stations_run(runner, &(struct execution_request){setup, &variation, recipe, &layout},
			    arena);
}

struct judgement runner_compare(struct runner *runner, const struct prepared_launch *launch,
				const struct byte_source *reference,
				const struct byte_source *other, struct arena *arena)
{
	struct judgement judgement;

	if (runner->has_error ||
	    !runner_check(runner, launch_compare_executions(runner->compare_options, runner->types,
							    &launch->command, reference, other,
							    &judgement, arena, &runner->error)))
		return (struct judgement){.verdict = VERDICT_FAILED};
	return judgement;
}

bool runner_same_outputs(struct runner *runner, const struct prepared_launch *launch,
			 const struct byte_source *a, const struct byte_source *b)
{
	SCOPED_ARENA(arena);

	return a && b && runner_compare(runner, launch, a, b, &arena).verdict == VERDICT_IDENTICAL;
}
