/* Opens a replayer, and decides whether a launch can run: on which target, with which recipe. */
#include "replay/sequence/replayer_private.h"

#include "replay/runner/compile/build_notes.h"

const struct target *replayer_target(struct replayer *replayer, const struct build *build,
				     struct error *err)
{
	const struct device *recorded = reader_device(replayer->reader, build->device, err);

	if (!recorded)
		return NULL;
	return replayer->chosen ? replayer->chosen
				: catalog_default(&replayer->offered, recorded, err);
}

const struct catalog *replayer_all_devices(struct replayer *replayer)
{
	struct replay_settings *settings = &replayer->settings;
	struct error ignored;

	if (settings->installed)
		return settings->installed;
	if (settings->side->icd &&
	    catalog_load(&replayer->installed, NULL, &replayer->arena, &ignored) == 0)
		settings->installed = &replayer->installed;
	else
		settings->installed = settings->catalog;
	return settings->installed;
}

static int choose_targets(struct replayer *replayer, struct error *err)
{
	const struct catalog *catalog = replayer->settings.catalog;
	const struct side *side = replayer->settings.side;

	replayer->offered = *catalog;
	catalog_allow_substitute(&replayer->offered, reader_run(replayer->reader));
	if (side->device) {
		replayer->chosen = catalog_find(catalog, side->device, err);
		if (!replayer->chosen)
			return -1;
	}
	for (const struct surveyed_build *at = map_first(&replayer->survey.builds); at;
	     at = map_next(at)) {
		if (!at->selected)
			continue;

		const struct target *target = replayer_target(replayer, at->build, err);
		if (!target)
			return -1;
		note_flag_variables(replayer->notes, target);
	}
	return 0;
}

/* Types are asked for only after a kernel has run, so the current recipe is that kernel's. */
static bool ask_driver_for_types(void *context, const struct kernel *kernel, struct kernel *answer,
				 struct arena *arena)
{
	struct replayer *replayer = context;
	struct recipe recipe = recipe_with_argument_info(replayer->current_recipe, arena);
	struct setup setup = {recipe.name.target, replayer->settings.side};

	pipeline_drain(&replayer->pipeline);

	struct job_outcome outcome =
		runner_describe(replayer->runner, &setup, &recipe, kernel->name, arena);
	*answer = outcome.kernel;
	return outcome.kind == OUTCOME_DONE && answer->parameter_count == kernel->parameter_count;
}

static struct replayer *create(struct reader *reader, const struct replay_settings *settings)
{
	struct replayer *replayer = must(calloc(1, sizeof *replayer));

	replayer->reader = reader;
	replayer->settings = *settings;
	replayer->runner = runner_open_streaming(reader, settings->catalog, settings->variables);
	replayer->notes = runner_recipes(replayer->runner, settings->side)->notes;
	replayer->types = runner_types(replayer->runner);
	types_set_fallback(replayer->types, ask_driver_for_types, replayer);
	replayer->globals = (struct globals){replayer->types, .survey = &replayer->survey};
	replayer->side_adds_printf = side_adds_printf(settings->side);
	replayer->lookahead.reader = reader;
	replayer->lookahead.selection = settings->selection;
	return replayer;
}

static int survey_capture(struct replayer *replayer, struct error *err)
{
	const struct replay_settings *settings = &replayer->settings;

	if (survey_launches(&replayer->survey, replayer->reader, settings->selection, err) < 0 ||
	    choose_targets(replayer, err) < 0 ||
	    runner_add_side(replayer->runner, settings->side, &replayer->survey, err) < 0)
		return -1;
	if (settings->share) {
		replayer->lookahead.selection = &settings->share->selection;
		replayer->survey.selected = settings->share->launches;
	}
	return 0;
}

struct replayer *replayer_open_reference(struct reader *reader,
					 const struct replay_settings *settings, struct error *err)
{
	struct replayer *replayer = create(reader, settings);

	if (survey_capture(replayer, err) == 0)
		return replayer;
	replayer_close(replayer);
	return NULL;
}

static int open_tracker(struct replayer *replayer, struct error *err)
{
	const struct run *run = reader_run(replayer->reader);
	bool is_light = run->mode == MODE_LIGHT;

	if (!is_light && !replayer->settings.chain)
		return 0;
	replayer->lookahead.takes_all = true;
	replayer->tracker = memory_tracker_open(replayer->reader, err);
	if (!replayer->tracker)
		return -1;
	if (is_light) {
		replayer->regenerator = regenerator_open(replayer, err);
		if (!replayer->regenerator)
			return -1;
	}
	if (is_light && replayer->regenerator->replay_is_reference)
		survey_omit_none_from(&replayer->survey, 0);
	else if (replayer->settings.chain)
		survey_omit_none_from(&replayer->survey, replayer->survey.first_selected);
	return 0;
}

struct replayer *replayer_open(struct reader *reader, const struct replay_settings *settings,
			       struct error *err)
{
	struct replayer *replayer = replayer_open_reference(reader, settings, err);

	if (replayer && open_tracker(replayer, err) == 0)
		return replayer;
	replayer_close(replayer);
	return NULL;
}

void replayer_close(struct replayer *replayer)
{
	if (!replayer)
		return;
	printf_replay_free(&replayer->printf_replay);
	regenerator_close(replayer->regenerator);
	memory_tracker_close(replayer->tracker);
	lookahead_free(&replayer->lookahead);
	map_free(&replayer->kernels);
	globals_free(&replayer->globals);
	runner_close(replayer->runner);
	survey_free(&replayer->survey);
	arena_free(&replayer->copies);
	arena_free(&replayer->arena);
	free(replayer);
}

/* Sets the result's devices and recipe. Returns the history of its build, or NULL on failure. */
static struct build_history *find_program(struct replayer *replayer, struct launch_result *result,
					  struct error *err)
{
	struct recipes *recipes = runner_recipes(replayer->runner, replayer->settings.side);
	const struct build *build = reader_build(replayer->reader, result->kernel->build, err);

	result->target = build ? replayer_target(replayer, build, err) : NULL;
	if (!result->target)
		return NULL;

	struct recipe *recipe = recipes_get(recipes, build->id, result->target, err);
	if (!recipe)
		return NULL;
	result->recorded = reader_device(replayer->reader, build->device, err);
	result->recipe = replayer->current_recipe = recipe;
	return globals_history(&replayer->globals, recipe, err);
}

/* Sets the result's reason if the launch cannot run, and else leaves it NULL. */
static int check_can_run(struct replayer *replayer, struct launch_result *result,
			 const struct build_history *history, struct arena *arena,
			 struct error *err)
{
	const struct command *command = &result->command;

	result->reason = why_not_replayable(command, arena);
	if (!result->reason)
		result->reason = result->recipe->reason;
	if (!result->reason && replayer->regenerator)
		result->reason = memory_tracker_why_no_inputs(replayer->tracker, command);
	if (result->reason)
		return 0;

	int stale = globals_are_stale(&replayer->globals, history, (uint64_t)command->launch.number,
				      err);
	if (stale > 0)
		result->reason = "its program-scope variables depend on earlier launches "
				 "that were not replayed";
	return MIN(stale, 0);
}

int replayer_run(struct replayer *replayer, struct launch_result *result,
		 struct pipelined_launch *pipelined, struct arena *arena, struct error *err)
{
	struct build_history *history = find_program(replayer, result, err);

	if (!history)
		return -1;

	const struct printf_usage *usage = printf_usage_of(&replayer->printf_replay.printf_cache,
							   replayer->reader, result->kernel, err);
	if (!usage)
		return -1;
	kernel_history_of(replayer, result->kernel->id)->may_print =
		usage->program_may_print || replayer->side_adds_printf;
	result->range = result->command.launch;
	result->verdict = VERDICT_SKIPPED;

	/* A crash or a time-out takes the program with it, and its program-scope variables. */
	struct setup setup = {result->target, replayer->settings.side};
	const struct worker *worker = runner_lasting_worker(replayer->runner, &setup);
	if (history->has_run && !worker_has_program(worker, result->recipe->key))
		history->has_gap = true;

	if (check_can_run(replayer, result, history, arena, err) < 0)
		return -1;
	if (!result->reason &&
	    launch_replay_run(replayer, result, history, pipelined, arena, err) < 0)
		return -1;
	if (result->outputs)
		history->has_run = true;
	else if (result->command.state != STATE_FAILED)
		history->has_gap = true;
	return 0;
}

int replayer_launch_has_globals(struct replayer *replayer, const struct launch_result *result,
				struct error *err)
{
	return globals_exist(&replayer->globals,
			     kernel_history_of(replayer, result->kernel->id)->history, err);
}

uint64_t replayer_launch_count(const struct replayer *replayer)
{
	return replayer->survey.selected;
}

const struct notes *replayer_notes(const struct replayer *replayer)
{
	return replayer->notes;
}

struct types *replayer_types(const struct replayer *replayer)
{
	return replayer->types;
}

const struct builder *replayer_builder(const struct replayer *replayer)
{
	return runner_builder(replayer->runner);
}

const struct recipe *replayer_recipes(const struct replayer *replayer)
{
	return map_first(&runner_recipes(replayer->runner, replayer->settings.side)->all);
}

bool replayer_has_globals(const struct replayer *replayer)
{
	return replayer->globals.any_found;
}

bool replayer_took_recorded_results(const struct replayer *replayer)
{
	return replayer->took_recorded_results;
}
