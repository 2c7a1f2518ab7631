#include "replay/replayer_private.h"

#include <inttypes.h>

#include "driver/status.h"
#include "replay/program/caveats.h"

static const struct target *target_for(struct replayer *replayer, const struct build *build,
				       struct error *err)
{
	const struct device *recorded = reader_device(replayer->reader, build->device, err);

	if (!recorded)
		return NULL;
	return replayer->chosen ? replayer->chosen
				: catalog_default(replayer->settings.catalog, recorded, err);
}

static int choose_targets(struct replayer *replayer, struct error *err)
{
	const struct catalog *catalog = replayer->settings.catalog;
	const struct side *side = replayer->settings.side;

	replayer->workers =
		must(arena_alloc(&replayer->arena, catalog->count, sizeof *replayer->workers));
	for (size_t i = 0; i < catalog->count; i++)
		replayer->workers[i] =
			(struct worker){&catalog->targets[i], &replayer->stage,
					.profiling = side->preset == PRESET_PROFILER};
	if (side->device && !(replayer->chosen = catalog_find(catalog, side->device, err)))
		return -1;
	for (const struct surveyed_build *at = replayer->survey.builds; at; at = at->hh.next) {
		if (!at->selected)
			continue;

		const struct target *target = target_for(replayer, at->build, err);
		if (!target)
			return -1;
		note_flag_variables(&replayer->notes, target);
	}
	return 0;
}

/* Only ever asked about a kernel that has just run, so its target and recipe are at hand. */
static bool ask_driver_for_types(void *context, const struct kernel *kernel, struct kernel *answer,
				 struct arena *arena)
{
	struct replayer *replayer = context;
	struct recipe recipe = recipe_with_argument_info(replayer->recipe_in_hand, arena);
	struct worker *worker = &replayer->workers[recipe.name.target->index];

	if (builder_build(&replayer->builder, worker, &recipe, 0).kind != OUTCOME_DONE)
		return false;

	struct outcome outcome = worker_describe(worker, recipe.key, kernel->name, arena);
	*answer = outcome.kernel;
	return outcome.kind == OUTCOME_DONE && answer->parameter_count == kernel->parameter_count;
}

static void note_absent_launches(struct replayer *replayer)
{
	const struct selection *selection = replayer->settings.selection;

	for (size_t i = 0; i < selection->range_count; i++)
		if (selection->ranges[i].first > replayer->survey.last_launch)
			notes_add(&replayer->notes,
				  "--launches names %" PRIu64 ", but the last launch is %" PRIu64,
				  selection->ranges[i].first, replayer->survey.last_launch);
}

struct replayer *replayer_open(struct reader *reader, const struct replay_settings *settings,
			       struct error *err)
{
	struct replayer *replayer = must(calloc(1, sizeof *replayer));

	replayer->reader = reader;
	replayer->settings = *settings;
	replayer->types = types_open(reader);
	types_set_fallback(replayer->types, ask_driver_for_types, replayer);
	replayer->recipes = (struct recipes){reader, &replayer->edits, .notes = &replayer->notes};
	replayer->globals = (struct globals){replayer->types, .survey = &replayer->survey};
	if (survey_take(&replayer->survey, reader, settings->selection, err) == 0 &&
	    choose_targets(replayer, err) == 0 &&
	    edits_resolve(&replayer->edits, settings->side, reader, &replayer->survey,
			  &replayer->arena, err) == 0) {
		note_absent_launches(replayer);
		return replayer;
	}
	replayer_close(replayer);
	return NULL;
}

void replayer_close(struct replayer *replayer)
{
	if (!replayer)
		return;
	for (size_t i = 0; replayer->workers && i < replayer->settings.catalog->count; i++)
		worker_stop(&replayer->workers[i]);
	HASH_CLEAR(hh, replayer->kernels);
	stage_free(&replayer->stage);
	globals_free(&replayer->globals);
	builder_free(&replayer->builder);
	recipes_free(&replayer->recipes);
	types_close(replayer->types);
	survey_free(&replayer->survey);
	arena_free(&replayer->notes.arena);
	arena_free(&replayer->arena);
	free(replayer);
}

static int read_next_selected(struct replayer *replayer, struct launch_result *result,
			      struct arena *arena, struct error *err)
{
	const struct selection *selection = replayer->settings.selection;
	struct command *command = &result->command;

	for (;;) {
		SCOPED_ARENA(passing);
		uint64_t from = selection_next_launch(selection, replayer->next_launch);
		int found = reader_next_launch(replayer->reader, from, command, &passing, err);

		if (found <= 0)
			return found;
		replayer->next_launch = (uint64_t)command->launch.number + 1;
		result->kernel = reader_kernel(replayer->reader, command->launch.kernel, err);
		if (!result->kernel)
			return -1;
		if (selection_has_launch(selection, (uint64_t)command->launch.number) &&
		    selection_has_kernel(selection, result->kernel->name)) {
			*command = *(struct command *)must(
				record_copy(RECORD_COMMAND, command, arena));
			return 1;
		}
	}
}

static bool has_inputs(const struct command *command)
{
	for (size_t i = 0; i < command->access_count; i++)
		if (!content_known(&command->accesses[i].before))
			return false;
	return true;
}

static const char *why_not_recorded(const struct command *command, struct arena *arena)
{
	if (command->state == STATE_DONE ||
	    (command->state == STATE_UNFINISHED && has_inputs(command)))
		return NULL;
	if (command->state == STATE_UNFINISHED)
		return "the capture ends before its inputs were saved; record with --sync";
	if (command->state == STATE_SKIPPED)
		return command->reason ? command->reason : "its memory was not recorded";
	return must(arena_printf(arena, "it failed in the application too: %s",
				 command->status || !command->reason
					 ? status_describe(command->status).text
					 : command->reason));
}

static int replay_launch(struct replayer *replayer, struct launch_result *result,
			 struct arena *arena, struct error *err)
{
	const struct command *command = &result->command;
	const struct build *build = reader_build(replayer->reader, result->kernel->build, err);
	struct build_history *history;
	struct recipe *recipe;

	if (!build || !(result->target = target_for(replayer, build, err)) ||
	    !(recipe = recipes_get(&replayer->recipes, build->id, result->target, err)) ||
	    !(history = globals_history(&replayer->globals, recipe, err)))
		return -1;
	result->recorded = reader_device(replayer->reader, build->device, err);
	result->recipe = replayer->recipe_in_hand = recipe;
	result->range = command->launch;
	result->verdict = VERDICT_SKIPPED;
	history->has_gap |=
		history->has_run &&
		!worker_has_program(&replayer->workers[result->target->index], recipe->key);

	result->reason = why_not_recorded(command, arena);
	if (!result->reason)
		result->reason = recipe->obstacle;
	if (!result->reason) {
		int stale = globals_are_stale(&replayer->globals, history,
					      (uint64_t)command->launch.number, err);

		if (stale)
			result->reason = "its program-scope variables depend on earlier launches "
					 "that were not replayed";
		if (stale < 0 || (!stale && trial_run(replayer, result, history, arena, err) < 0))
			return -1;
	}
	history->has_run |= result->outputs != NULL;
	history->has_gap |= !result->outputs && command->state != STATE_FAILED;
	return 0;
}

int replayer_next(struct replayer *replayer, struct launch_result *result, struct arena *arena,
		  struct error *err)
{
	*result = (struct launch_result){0};

	int found = read_next_selected(replayer, result, arena, err);
	if (found < 0)
		return -1;
	if (found) {
		replayer->launches_done++;
		return replay_launch(replayer, result, arena, err) < 0 ? -1 : 1;
	}
	if (replayer->launches_done < replayer->survey.selected)
		return fail(err, "%s is damaged: its index of launches is incomplete",
			    reader_path(replayer->reader));
	return note_unused_drops(&replayer->recipes, err);
}

uint64_t replayer_launch_count(const struct replayer *replayer)
{
	return replayer->survey.selected;
}

const struct notes *replayer_notes(const struct replayer *replayer)
{
	return &replayer->notes;
}

const struct builder *replayer_builder(const struct replayer *replayer)
{
	return &replayer->builder;
}

const struct recipe *replayer_recipes(const struct replayer *replayer)
{
	return replayer->recipes.all;
}

bool replayer_has_globals(const struct replayer *replayer)
{
	return replayer->globals.any_found;
}
