#include "replay/explain/lab_private.h"

#include "base/clock.h"
#include "base/number.h"
#include "replay/plan/plan.h"
#include "replay/program/caveats.h"

/* Without a limit of its own a kernel gets this, and a multiple of its recorded time. */
#define BASE_LIMIT_NS (30 * NS_PER_S)
#define SLOWDOWN 100
/* How often the inputs and results of a launch are in memory at once, as a rule. */
#define COPIES 6

struct side_recipes {
	struct side_recipes *next;
	struct edits edits;
	struct recipes recipes;
	struct notes caveats;
};

struct specimen_plan {
	struct specimen_plan *next;
	struct setup setup;
	struct plan plan;
};

static const struct variation no_variation;

struct lab *lab_open(struct reader *reader, const struct catalog *catalog,
		     const struct judge *judge)
{
	struct lab *lab = must(calloc(1, sizeof *lab));

	*lab = (struct lab){reader, catalog, judge, types_open(reader), .deadline_ns = UINT64_MAX};
	lab->workers = must(arena_alloc(&lab->arena, 2 * catalog->count, sizeof *lab->workers));
	for (size_t i = 0; i < 2 * catalog->count; i++)
		lab->workers[i] =
			(struct worker){&catalog->targets[i / 2], &lab->stage, .profiling = i % 2};
	return lab;
}

void lab_close(struct lab *lab)
{
	if (!lab)
		return;
	for (size_t i = 0; i < 2 * lab->catalog->count; i++)
		worker_stop(&lab->workers[i]);
	for (struct side_recipes *at = lab->sides; at; at = at->next) {
		recipes_free(&at->recipes);
		arena_free(&at->caveats.arena);
	}
	stage_free(&lab->stage);
	builder_free(&lab->builder);
	types_close(lab->types);
	arena_free(&lab->arena);
	free(lab);
}

struct types *lab_types(const struct lab *lab)
{
	return lab->types;
}

const char *lab_damage(const struct lab *lab)
{
	return lab->is_damaged ? lab->damage.text : NULL;
}

const char *lab_fail(struct lab *lab, const struct error *err)
{
	if (!lab->is_damaged)
		lab->damage = *err;
	lab->is_damaged = true;
	return lab->damage.text;
}

/* Takes the result of a call that reports into lab->damage, and says whether all is well. */
static bool lab_check(struct lab *lab, int result)
{
	lab->is_damaged |= result < 0;
	return !lab->is_damaged;
}

void lab_set_deadline(struct lab *lab, uint64_t deadline_ns)
{
	lab->deadline_ns = deadline_ns;
}

void lab_set_cutoff(struct lab *lab, uint64_t cutoff_ns)
{
	lab->cutoff_ns = cutoff_ns;
}

uint64_t lab_time_left(const struct lab *lab)
{
	uint64_t now = clock_ns();

	return now < lab->deadline_ns ? lab->deadline_ns - now : 0;
}

static struct side_recipes *recipes_for(struct lab *lab, const struct side *side)
{
	struct side_recipes *at = lab->sides;

	while (at && at->edits.side != side)
		at = at->next;
	if (at)
		return at;
	at = must(arena_alloc(&lab->arena, 1, sizeof *at));
	*at = (struct side_recipes){lab->sides,
				    {.side = side},
				    .recipes = {lab->reader, &at->edits, .notes = &at->caveats}};
	return lab->sides = at;
}

int lab_add_side(struct lab *lab, const struct side *side, const struct survey *survey,
		 struct error *err)
{
	return edits_resolve(&recipes_for(lab, side)->edits, side, lab->reader, survey, &lab->arena,
			     err);
}

void lab_tell_caveats(struct lab *lab, const struct side *side, struct notes *notes)
{
	struct side_recipes *own = recipes_for(lab, side);

	if (own->recipes.all && !lab->is_damaged)
		lab_check(lab, note_unused_drops(&own->recipes, &lab->damage));
	for (size_t i = 0; i < own->caveats.count; i++)
		notes_add(notes, "%s", own->caveats.items[i]);
}

int lab_make_room(struct lab *lab, const struct command *command, struct error *err)
{
	uint64_t size = 0;

	for (size_t i = 0; i < command->access_count; i++)
		size += command->accesses[i].region.width;
	if (stage_reserve(&lab->stage, COPIES * size, err) < 0)
		return fail(err, "it needs %s of memory: %s", number_size(COPIES * size).text,
			    err->text);
	return 0;
}

int specimen_load(struct specimen *specimen, struct reader *reader, const struct command *command,
		  struct error *err)
{
	*specimen = (struct specimen){.kernel = reader_kernel(reader, command->launch.kernel, err)};

	struct arena *arena = &specimen->arena;
	const struct build *build =
		specimen->kernel ? reader_build(reader, specimen->kernel->build, err) : NULL;
	struct bytes *inputs = must(arena_alloc(arena, command->access_count, sizeof *inputs));
	struct byte_source *outputs =
		must(arena_alloc(arena, command->access_count, sizeof *outputs));

	if (!build || !(specimen->recorded = reader_device(reader, build->device, err)))
		return -1;
	specimen->command = *(struct command *)must(record_copy(RECORD_COMMAND, command, arena));
	specimen->inputs = inputs;
	specimen->outputs = command->state == STATE_DONE ? outputs : NULL;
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

void specimen_free(struct specimen *specimen)
{
	arena_free(&specimen->arena);
}

const struct recipe *lab_recipe(struct lab *lab, const struct specimen *specimen,
				const struct setup *setup)
{
	if (!setup->target || lab->is_damaged)
		return NULL;

	const struct recipe *recipe =
		recipes_get(&recipes_for(lab, setup->side)->recipes, specimen->kernel->build,
			    setup->target, &lab->damage);
	lab_check(lab, recipe ? 0 : -1);
	return recipe;
}

const char *lab_build_log(const struct lab *lab, const struct recipe *recipe)
{
	const struct outcome *outcome = builder_outcome(&lab->builder, recipe);

	return outcome ? outcome->log : NULL;
}

static const struct plan *plan_for(struct lab *lab, struct specimen *specimen,
				   const struct setup *setup)
{
	struct planner planner = {lab->reader,	      setup->side,
				  specimen->recorded, &setup->target->device,
				  &lab->stage,	      NULL};
	struct specimen_plan *at = specimen->plans;

	while (at && (at->setup.target != setup->target || at->setup.side != setup->side))
		at = at->next;
	if (at)
		return &at->plan;
	at = must(arena_alloc(&specimen->arena, 1, sizeof *at));
	*at = (struct specimen_plan){specimen->plans, .setup = *setup};
	if (!lab_check(lab, plan_launch(&at->plan, &planner, &specimen->command, &specimen->arena,
					&lab->damage)))
		return NULL;
	specimen->plans = at;
	return &at->plan;
}

static struct lab_result refusal(const char *why)
{
	return (struct lab_result){why, .kind = OUTCOME_UNSUPPORTED};
}

static struct lab_result no_recipe(const struct lab *lab)
{
	return refusal(lab->is_damaged ? lab->damage.text : "the device is not on this machine");
}

static struct lab_result attempt(struct lab *lab, struct worker *worker,
				 const struct recipe *recipe, const struct layout *layout,
				 uint64_t limit_ns, struct arena *arena)
{
	struct outcome outcome = {OUTCOME_TIMED_OUT, .reason = "the time was up"};
	bool was_built = false;

	if (lab_time_left(lab))
		outcome = builder_build(&lab->builder, worker, recipe, 0);
	if (outcome.kind == OUTCOME_DONE) {
		/* What has been built deserves a moment to run. */
		uint64_t left = MAX(lab_time_left(lab), NS_PER_S);

		was_built = true;
		layout_load(layout, &lab->stage);
		outcome = worker_launch(worker, &layout->job, MIN(limit_ns, left), arena);
	}

	struct lab_result result = {outcome.reason,  outcome.kind,
				    was_built,	     outcome.log,
				    outcome.printed, .duration_ns = outcome.duration_ns};
	if (outcome.kind == OUTCOME_DONE)
		layout_collect(layout, &lab->stage, &result, arena);
	return result;
}

static struct lab_result execute(struct lab *lab, const struct setup *setup,
				 const struct recipe *recipe, struct layout *layout,
				 const struct variation *variation, struct arena *arena)
{
	bool profiling = setup->side->preset == PRESET_PROFILER;
	struct worker own = {setup->target, &lab->stage, .profiling = profiling,
			     .variables = variation->variables};
	struct worker *worker =
		variation->is_isolated ? &own : &lab->workers[2 * setup->target->index + profiling];
	bool may_be_damaged = worker->launches;
	struct error err;

	if (recipe->obstacle)
		return refusal(recipe->obstacle);
	if (stage_reserve(&lab->stage, layout->size, &err) < 0)
		return refusal(must(arena_printf(arena, "it needs too much memory: %s", err.text)));
	layout->job.program = recipe->key;
	worker->deadline_ns = lab->cutoff_ns;

	struct lab_result result = attempt(lab, worker, recipe, layout, variation->limit_ns, arena);
	if (result.kind == OUTCOME_CRASHED && may_be_damaged)
		result = attempt(lab, worker, recipe, layout, variation->limit_ns, arena);
	worker_stop(&own);
	return result;
}

static struct variation with_limit(const struct variation *given, const struct specimen *specimen,
				   const struct setup *setup)
{
	struct variation variation = given ? *given : no_variation;

	if (!variation.limit_ns)
		variation.limit_ns = setup->side->timeout_ns;
	if (!variation.limit_ns)
		variation.limit_ns = BASE_LIMIT_NS +
				     MIN(specimen->command.duration_ns, 3600 * NS_PER_S) * SLOWDOWN;
	return variation;
}

struct lab_result lab_run(struct lab *lab, struct specimen *specimen, const struct setup *setup,
			  const struct variation *given, struct arena *arena)
{
	struct variation variation = with_limit(given, specimen, setup);
	const struct recipe *recipe = lab_recipe(lab, specimen, setup);
	const struct plan *plan = recipe ? plan_for(lab, specimen, setup) : NULL;

	if (!plan)
		return no_recipe(lab);
	if (plan->obstacle)
		return refusal(plan->obstacle);

	struct layout layout = layout_of_launch(&plan->job, specimen, &variation, arena);
	return execute(lab, setup, recipe_vary(recipe, &variation, arena), &layout, &variation,
		       arena);
}

struct lab_result lab_probe(struct lab *lab, const struct specimen *specimen,
			    const struct setup *setup, const struct variation *given,
			    const struct probe *probe, struct arena *arena)
{
	struct variation variation = with_limit(given, specimen, setup);
	const struct recipe *recipe = lab_recipe(lab, specimen, setup);

	if (!recipe)
		return no_recipe(lab);

	struct layout layout = layout_of_probe(probe, arena);
	if (variation.range)
		layout.job.range = *variation.range;
	recipe = recipe_for_probe(recipe_vary(recipe, &variation, arena), variation.preamble, probe,
				  arena);
	return execute(lab, setup, recipe, &layout, &variation, arena);
}

struct judgement lab_judge(struct lab *lab, const struct specimen *specimen,
			   const struct byte_source *reference, const struct byte_source *other,
			   struct arena *arena)
{
	struct judgement judgement;

	if (lab->is_damaged ||
	    !lab_check(lab, judge_runs(lab->judge, lab->types, &specimen->command, reference, other,
				       &judgement, arena, &lab->damage)))
		return (struct judgement){.verdict = VERDICT_FAILED};
	return judgement;
}

bool lab_same(struct lab *lab, const struct specimen *specimen, const struct byte_source *a,
	      const struct byte_source *b)
{
	SCOPED_ARENA(arena);

	return a && b && lab_judge(lab, specimen, a, b, &arena).verdict == VERDICT_IDENTICAL;
}
