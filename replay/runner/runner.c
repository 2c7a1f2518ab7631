/* The runner's state: sides and their recipes, the first error, deadlines and tasks. */
#include "replay/runner/runner_private.h"

#include "lib/base/clock.h"
#include "lib/base/number.h"
#include "lib/store/parallel_hash.h"
#include "replay/runner/context_properties.h"

/* How many copies of a launch's memory the experiments on it usually hold at once. */
#define COPIES 6

struct side_recipes {
	struct edits edits;
	struct recipes recipes;
	struct notes notes;
};

static struct runner *create(struct reader *reader, const struct catalog *catalog)
{
	struct runner *runner = must(calloc(1, sizeof *runner));

	*runner = (struct runner){reader, .catalog = catalog};
	runner->worker_sets = must(arena_alloc(&runner->arena, MAX_POOL_THREADS * catalog->count,
					       sizeof *runner->worker_sets));
	for (size_t lane = 0; lane < MAX_POOL_THREADS; lane++)
		runner->deadlines_ns[lane] = UINT64_MAX;
	if (reader) {
		runner->types = types_open(reader, probe_list_kernels);
		runner->initialized_memory = context_properties_read(reader).initialized_memory;
	}
	return runner;
}

struct runner *runner_open(struct reader *reader, const struct catalog *catalog,
			   const struct compare_options *compare_options)
{
	struct runner *runner = create(reader, catalog);

	runner->compare_options = compare_options;
	task_pool_open(&runner->task_pool);
	return runner;
}

struct runner *runner_open_streaming(struct reader *reader, const struct catalog *catalog,
				     const char *const *variables)
{
	struct runner *runner = create(reader, catalog);

	runner->is_streaming = true;
	runner->variables = variables;
	return runner;
}

void runner_close(struct runner *runner)
{
	if (!runner)
		return;
	runner_stop_workers(runner);
	if (!runner->is_streaming)
		task_pool_close(&runner->task_pool);
	for (struct side_recipes *at = map_first(&runner->sides); at; at = map_next(at)) {
		recipes_free(&at->recipes);
		arena_free(&at->notes.arena);
	}
	map_free(&runner->sides);
	input_cache_clear(&runner->input_cache, 0);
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

struct memory runner_memory(struct runner *runner, uint64_t id)
{
	struct memory memory = {0};
	struct error err;

	if (!id || reader_memory(runner->reader, id, &memory, &err) == 0)
		return memory;
	runner_fail(runner, &err);
	return (struct memory){0};
}

const struct builder *runner_builder(const struct runner *runner)
{
	return &runner->builder;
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
	struct side_recipes *own = MAP_GET(&runner->sides, side, struct side_recipes);

	if (!own->edits.side) {
		own->edits.side = side;
		own->recipes = (struct recipes){runner->reader, &own->edits, .notes = &own->notes};
	}
	return own;
}

struct recipes *runner_recipes(struct runner *runner, const struct side *side)
{
	return &recipes_for(runner, side)->recipes;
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

	if (build)
		launch->recorded = reader_device(reader, build->device, err);
	if (!launch->recorded)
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
	struct error err;

	if (!setup->target || runner->has_error)
		return NULL;

	const struct recipe *recipe = recipes_get(runner_recipes(runner, setup->side),
						  launch->kernel->build, setup->target, &err);
	if (!recipe)
		runner_fail(runner, &err);
	return recipe;
}

const char *runner_build_log(const struct runner *runner, const struct recipe *recipe)
{
	const struct job_outcome *outcome = builder_outcome(&runner->builder, recipe);

	return outcome ? outcome->log : NULL;
}

struct judgement runner_compare(struct runner *runner, const struct prepared_launch *launch,
				const struct byte_source *reference,
				const struct byte_source *other, struct arena *arena)
{
	struct judgement judgement = {0};
	struct error err;

	if (!runner->has_error &&
	    launch_compare_executions(runner->compare_options, runner->types, &launch->command,
				      reference, other, &judgement, arena, &err) < 0)
		runner_fail(runner, &err);
	return runner->has_error ? (struct judgement){.verdict = VERDICT_FAILED} : judgement;
}

bool runner_same_outputs(struct runner *runner, const struct prepared_launch *launch,
			 const struct byte_source *a, const struct byte_source *b)
{
	SCOPED_ARENA(arena);

	return a && b && runner_compare(runner, launch, a, b, &arena).verdict == VERDICT_IDENTICAL;
}
