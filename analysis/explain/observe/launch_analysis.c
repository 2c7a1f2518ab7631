/* Loads a launch, sets up its sides, and executes and compares it for the experiments. */
#include "analysis/explain/observe/launch_analysis.h"

#include <inttypes.h>
#include <stdarg.h>

#include "analysis/explain/observe/stand_in.h"
#include "replay/runner/compile/untested.h"
#include "replay/runner/context_properties.h"
#include "replay/runner/plan/foreign_pointers.h"
#include "replay/runner/policy.h"

void analysis_set_other_side(struct launch_analysis *analysis, struct setup setup)
{
	const struct device *devices[SIDE_COUNT] = {analysis->launch->recorded,
						    &setup.target->device};
	const char *titles[SIDE_COUNT] = {device_title(devices[REFERENCE]),
					  device_title(devices[OTHER])};
	const char *roles[SIDE_COUNT] = {"the recording",
					 analysis->explainer->as_given.without_injected
						 ? "the build as asked"
						 : "the replay"};

	analysis->sides[OTHER].setup = setup;
	for (size_t i = 0; i < SIDE_COUNT; i++)
		if (strcmp(titles[REFERENCE], titles[OTHER]) != 0)
			analysis->sides[i].name = titles[i];
		else if (strcmp(devices[REFERENCE]->driver_version,
				devices[OTHER]->driver_version) != 0)
			analysis->sides[i].name = analysis_printf(analysis, "%s %s", titles[i],
								  devices[i]->driver_version);
		else
			analysis->sides[i].name = roles[i];
}

/*
 * The other side is chosen only if it alone has source: the user's --source, in place of a recorded
 * binary.
 */
static void choose_check_side(struct launch_analysis *analysis)
{
	struct explainer *explainer = analysis->explainer;
	const struct target *recorded = analysis->sides[REFERENCE].setup.target,
			    *other = analysis->sides[OTHER].setup.target;
	struct setup choices[] = {{recorded ? recorded : other, &explainer->recorded},
				  {other, &explainer->other}};

	analysis->check_side.setup = choices[0];
	for (size_t i = 0; i < COUNT_OF(choices) && !analysis->texts.count; i++) {
		const struct recipe *recipe =
			runner_recipe(analysis->runner, analysis->launch, &choices[i]);

		if (recipe && !recipe->reason)
			analysis->texts = recipe_texts(recipe, analysis->scratch);
		if (analysis->texts.count)
			analysis->check_side.setup = choices[i];
	}
	analysis->check_side.name = device_title(&analysis->check_side.setup.target->device);
}

/*
 * Whether the launch gives its recorded result with the program's variables at their initial
 * values.
 */
static bool reproduces_in_isolation(const struct launch_analysis *analysis)
{
	SCOPED_ARENA(arena);
	const struct side_result *reference = &analysis->sides[REFERENCE];
	struct setup setup = {reference->setup.target, &analysis->explainer->as_recorded};

	return analysis_same(analysis, reference->outputs,
			     analysis_execute(analysis, &setup, NULL, &arena).outputs);
}

static const char *check_program_variables(struct launch_analysis *analysis, struct error *err)
{
	struct explainer *explainer = analysis->explainer;
	const struct prepared_launch *launch = analysis->launch;
	const struct build *build = reader_build(explainer->reader, launch->kernel->build, err);
	int has_globals =
		build ? build_has_globals(runner_types(explainer->runner), build, err) : -1;

	if (has_globals < 0)
		return runner_fail(explainer->runner, err);
	analysis->has_program_variables = has_globals;
	if (analysis->has_program_variables &&
	    !explainer_is_first_of_build(explainer, &launch->command) &&
	    !reproduces_in_isolation(analysis))
		return "its program-scope variables depend on earlier launches";
	return NULL;
}

const char *analysis_open(struct launch_analysis *analysis, struct explainer *explainer,
			  const struct command *command)
{
	struct launch_cache *shared = must(calloc(1, sizeof *shared));
	struct prepared_launch *launch = &shared->launch;
	const struct target *other;
	struct error err;

	*analysis = (struct launch_analysis){
		explainer,
		explainer->runner,
		launch,
		.shared = shared,
		.cache = must(arena_alloc(&shared->scratch, 1, sizeof(struct pair_cache))),
		.scratch = &shared->scratch,
		.result_arena = &explainer->explanation->arena};

	const char *reason = why_not_replayable(command, analysis->result_arena);
	if (reason)
		return reason;
	if (runner_reserve_memory(explainer->runner, command, &err) < 0 ||
	    input_restorer_seek(&explainer->restorer, command, explainer->runner, &err) < 0)
		return analysis_printf(analysis, "%s", err.text);
	if (prepared_launch_load(launch, explainer->reader, command, &err) < 0)
		return runner_fail(explainer->runner, &err);
	analysis->signature = types_signature(runner_types(explainer->runner), command, &err);
	if (!analysis->signature)
		return runner_fail(explainer->runner, &err);

	int foreign = has_only_foreign_pointers(command, runner_types(explainer->runner), &err);
	if (foreign)
		return foreign < 0 ? runner_fail(explainer->runner, &err) : FOREIGN_POINTER_REASON;
	other = explainer_other_target(explainer, launch->recorded, &err);
	if (!other)
		return analysis_printf(analysis, "%s", err.text);
	analysis->sides[REFERENCE] = (struct side_result){
		.setup = {explainer_recorded_target(explainer, launch->recorded),
			  &explainer->recorded},
		.outputs = command->doubt ? NULL : launch->outputs,
		.reason = launch->outputs ? command->doubt : "the capture has no result for it"};
	analysis_set_other_side(analysis, (struct setup){other, &explainer->other});
	choose_check_side(analysis);

	const struct recipe *recipe = runner_recipe(explainer->runner, launch,
						    &(struct setup){other, &explainer->as_given});
	if (recipe && !recipe->reason)
		types_set_replayed(runner_types(explainer->runner), recipe->name.build,
				   &recipe->unit);
	return check_program_variables(analysis, &err);
}

void analysis_close(struct launch_analysis *analysis)
{
	runner_release_workers(analysis->runner);
	prepared_launch_free(analysis->launch);
	arena_free(analysis->scratch);
	free(analysis->shared);
}

struct execution analysis_execute(const struct launch_analysis *analysis, const struct setup *setup,
				  const struct variation *given, struct arena *arena)
{
	struct variation variation = given ? *given : (struct variation){0};

	variation.is_isolated |= analysis->has_program_variables;
	return runner_execute(analysis->runner, analysis->launch, setup, &variation, arena);
}

const struct byte_source *analysis_outputs(const struct launch_analysis *analysis,
					   const struct setup *setup,
					   const struct variation *variation)
{
	return analysis_execute(analysis, setup, variation, analysis->scratch).outputs;
}

static struct difference *worst_of(const struct judgement *judgement)
{
	return judgement->verdict == VERDICT_DIVERGED ? judgement->differences : NULL;
}

struct execution analysis_compare(struct launch_analysis *analysis, struct arena *arena)
{
	struct explainer *explainer = analysis->explainer;
	struct side_result *other = &analysis->sides[OTHER];
	struct setup setup = {other->setup.target, &explainer->as_given};
	struct execution result = stand_in_where_needed(
		analysis, analysis_execute(analysis, &setup, NULL, analysis->scratch));
	struct judgement judgement = {0};
	struct error err;

	setup.target = other->setup.target;
	other->outputs = result.outputs;
	other->reason = result.reason;
	analysis->has_crashed = crashed_or_hung(&result);
	analysis->is_hang = result.kind == OUTCOME_TIMED_OUT;
	if (result.outputs && analysis->sides[REFERENCE].outputs &&
	    launch_compare(explainer->settings.compare_options, runner_types(explainer->runner),
			   &analysis->launch->command, result.outputs, &judgement, arena, &err) < 0)
		runner_fail(explainer->runner, &err);
	if (judgement.verdict == VERDICT_SKIPPED)
		analysis->sides[REFERENCE].reason =
			analysis_printf(analysis, "%s", judgement.reason);

	const char *doubt = judgement.verdict == VERDICT_DIVERGED
				    ? context_doubt(explainer->reader, &analysis->launch->command,
						    &setup.target->device, analysis->scratch)
				    : NULL;
	if (doubt)
		analysis->sides[REFERENCE].reason = analysis_printf(analysis, "%s", doubt);
	analysis->difference = doubt ? NULL : worst_of(&judgement);

	const struct recipe *recipe = runner_recipe(analysis->runner, analysis->launch, &setup);
	const char *untested = recipe ? recipe->untested : NULL;
	if (result.is_retry && result.outputs)
		untested = CRASHED_BEFORE_RETRY;
	if (untested && !analysis->difference && !analysis->sides[REFERENCE].reason)
		analysis->sides[REFERENCE].reason =
			analysis_printf(analysis, UNTESTED_MATCH, untested);
	return result;
}

struct difference *analysis_difference(const struct launch_analysis *analysis,
				       const struct byte_source *a, const struct byte_source *b)
{
	if (!a || !b)
		return NULL;

	struct judgement judgement =
		runner_compare(analysis->runner, analysis->launch, a, b, analysis->result_arena);
	return worst_of(&judgement);
}

enum agreement analysis_agreement(const struct launch_analysis *analysis,
				  const struct byte_source *a, const struct byte_source *b)
{
	SCOPED_ARENA(arena);

	if (!a || !b)
		return AGREEMENT_NONE;

	struct judgement judgement =
		runner_compare(analysis->runner, analysis->launch, a, b, &arena);
	if (judgement.verdict == VERDICT_IDENTICAL)
		return AGREEMENT_EXACT;
	if (judgement.verdict == VERDICT_CLOSE)
		return AGREEMENT_TOLERANCE;
	if (judgement.verdict == VERDICT_DIVERGED &&
	    difference_is_rounding_beside(judgement.differences, analysis->difference))
		return AGREEMENT_ROUNDING;
	return AGREEMENT_NONE;
}

bool analysis_same(const struct launch_analysis *analysis, const struct byte_source *a,
		   const struct byte_source *b)
{
	return runner_same_outputs(analysis->runner, analysis->launch, a, b);
}

/* The unit of a program that was compiled from `build`; or, if that is 0, its first unit. */
static const struct recipe *find_recipe(const struct recipe *recipe, uint64_t build)
{
	for (size_t i = 0; i < recipe->object_count; i++) {
		const struct recipe *found = find_recipe(recipe->objects[i], build);

		if (found)
			return found;
	}
	return recipe->form != FORM_LINKED && (!build || recipe->used->id == build) ? recipe : NULL;
}

struct flags analysis_flags(const struct launch_analysis *analysis, const struct setup *setup)
{
	const struct recipe *program = runner_recipe(analysis->runner, analysis->launch, setup);
	const struct recipe *recipe =
		program ? find_recipe(program, analysis->signature->build) : NULL;

	if (program && !recipe)
		recipe = find_recipe(program, 0);
	return recipe ? recipe->flags : (struct flags){0};
}

const char *analysis_build_log(const struct launch_analysis *analysis, size_t side)
{
	const struct recipe *recipe =
		runner_recipe(analysis->runner, analysis->launch, &analysis->sides[OTHER].setup);

	if (!recipe)
		return NULL;

	const char *log =
		side == REFERENCE ? recipe->used->log : runner_build_log(analysis->runner, recipe);
	return log && strstr(log, "warning") ? log : NULL;
}

const char *analysis_argument_text(const struct launch_analysis *analysis, uint64_t access)
{
	const struct command *command = &analysis->launch->command;

	for (size_t i = 0; i < command->argument_count; i++) {
		const char *name = analysis->signature->parameters[i].name;

		if (command->arguments[i].memory && command->arguments[i].access == access)
			return *name ? analysis_printf(analysis, "argument %zu (%s)", i, name)
				     : analysis_printf(analysis, "argument %zu", i);
	}
	return analysis_printf(analysis, "memory %" PRIu64, command->accesses[access].memory);
}

const char *analysis_printf(const struct launch_analysis *analysis, const char *format, ...)
{
	char text[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	return must(arena_strdup(analysis->result_arena, text));
}
