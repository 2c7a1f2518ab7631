#include "replay/runner/lab/lab_private.h"

#include "lib/base/clock.h"
#include "lib/base/number.h"
#include "lib/store/hashing.h"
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

	*lab = (struct lab){reader, catalog, judge, types_open(reader),
			    .deadlines_ns = {UINT64_MAX}};
	crew_open(&lab->crew);
	stations_open(lab);
	return lab;
}

void lab_close(struct lab *lab)
{
	if (!lab)
		return;
	stations_close(lab);
	crew_close(&lab->crew);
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
	lab->deadlines_ns[crew_lane()] = deadline_ns;
}

void lab_set_cutoff(struct lab *lab, uint64_t cutoff_ns)
{
	lab->cutoff_ns = cutoff_ns;
}

uint64_t lab_time_left(const struct lab *lab)
{
	uint64_t now = clock_ns(), deadline_ns = lab->deadlines_ns[crew_lane()];

	return now < deadline_ns ? deadline_ns - now : 0;
}

size_t lab_width(struct lab *lab)
{
	size_t width = MIN(usable_cores(), MOST_HANDS);
	struct error ignored;

	while (width > 1 && stage_reserve(&lab->stage, width * lab->most_room, &ignored) < 0)
		width--;
	return width;
}

void lab_share(struct lab *lab, size_t count, size_t width, crew_task *task, void *context)
{
	for (size_t lane = 1; lane < MOST_HANDS; lane++)
		lab->deadlines_ns[lane] = lab->deadlines_ns[0];
	crew_share(&lab->crew, count, width, task, context);
}

void lab_run_together(struct lab *lab, size_t count, crew_task *task, void *context)
{
	crew_split(&lab->crew, count, count, task, context);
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
	lab->most_room = MAX(lab->most_room, COPIES * size);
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

/* A full plan loads all the memory to look for pointers, which only SVM and USM can have. */
static int make_plan(struct plan *plan, const struct planner *planner, struct specimen *specimen,
		     struct error *err)
{
	if (plan_outline(plan, planner, &specimen->command, &specimen->arena, err) < 0)
		return -1;
	for (size_t i = 0; i < plan->job.block_count; i++)
		if (plan->job.blocks[i].address)
			return plan_launch(plan, planner, &specimen->command, &specimen->arena,
					   err);
	return 0;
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
	if (!lab_check(lab, make_plan(&at->plan, &planner, specimen, &lab->damage)))
		return NULL;
	specimen->plans = at;
	return &at->plan;
}

static struct lab_result no_recipe(const struct lab *lab)
{
	return lab_refusal(lab->is_damaged ? lab->damage.text
					   : "the device is not on this machine");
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
		return lab_refusal(plan->obstacle);

	struct layout layout = layout_of_launch(&plan->job, specimen, &variation, arena);
	recipe = recipe_vary(recipe, &variation, arena);
	return stations_run(lab, &(struct run_order){setup, &variation, recipe, &layout}, arena);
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
	return stations_run(lab, &(struct run_order){setup, &variation, recipe, &layout}, arena);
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
