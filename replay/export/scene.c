#include "replay/export/scene.h"

#include "lib/compare/expect.h"
#include "lib/compare/rule.h"
#include "lib/compare/subject.h"
#include "lib/program/account.h"
#include "lib/program/settings.h"
#include "replay/export/answer.h"
#include "replay/runner/plan/foreign.h"

/* Libraries of libraries can name an object any number of times. */
#define MOST_BUILD_STEPS 4096

/* A recorded device as the target of recipes, whether or not this machine has it. */
struct stand_in {
	struct target target;
	struct stand_in *next;
};

struct setting {
	struct scene *scene;
	struct scenery *scenery;
	const struct command *command;
	struct reader *reader;
	struct types *types;
	struct notes *notes;
	struct arena *arena;
	struct error *err;
};

void scenery_open(struct scenery *scenery, struct picker *picker, const struct judge *judge,
		  struct reader *answers)
{
	*scenery = (struct scenery){
		picker,
		judge,
		answers,
		.side.prefers_source = true,
		.edits.side = &scenery->side,
		.recipes = {picker->reader, &scenery->edits, .notes = &scenery->replay_notes},
		.globals = {picker->types, .survey = &picker->survey},
	};
}

void scenery_close(struct scenery *scenery)
{
	stage_free(&scenery->stage);
	globals_free(&scenery->globals);
	printings_free(&scenery->printings);
	recipes_free(&scenery->recipes);
	arena_free(&scenery->replay_notes.arena);
	arena_free(&scenery->arena);
}

static const struct target *target_for(struct scenery *scenery, const struct device *device)
{
	struct stand_in *stand_in = scenery->stand_ins;

	while (stand_in && stand_in->target.device.id != device->id)
		stand_in = stand_in->next;
	if (!stand_in) {
		stand_in = must(arena_alloc(&scenery->arena, 1, sizeof *stand_in));
		*stand_in = (struct stand_in){{device->id, .device = *device}, scenery->stand_ins};
		scenery->stand_ins = stand_in;
	}
	return &stand_in->target;
}

/* Whether earlier launches may have changed program-scope variables: 1, 0, or -1. */
static int depends_on_earlier(const struct setting *setting, struct recipe *recipe)
{
	struct globals *globals = &setting->scenery->globals;
	struct build_history *history = globals_history(globals, recipe, setting->err);

	if (!history)
		return -1;

	int stale = globals_are_stale(globals, history, (uint64_t)setting->command->launch.number,
				      setting->err);
	/* Each reproducer runs alone, so to later ones this launch is left out. */
	history->has_gap = true;
	return stale;
}

static void note_additions(const struct setting *setting, const struct build *build)
{
	struct account account = build_account(reader_run(setting->reader), setting->scene->device,
					       build, setting->arena);

	for (size_t i = 0; i < account.injected.count; i++)
		if (!account.injected.items[i].is_ignored && !account.injected.items[i].is_moved)
			notes_add(setting->notes, "%s is among the options, since %s added it",
				  account.injected.items[i].flag.text,
				  account.injected.items[i].by.name);
	if (build->swapped_code.data)
		notes_add(setting->notes, "the source is what a tool made of the application's");
}

static void note_settings(const struct setting *setting)
{
	const struct run *run = reader_run(setting->reader);

	for (size_t i = 0; i < run->variable_count; i++) {
		const struct variable *variable = &run->variables[i];
		const char *meaning = setting_meaning(run, setting->scene->device, variable->name);

		if (meaning)
			notes_add(setting->notes, "it was recorded with %s=%s, which %s",
				  variable->name, variable->value ? variable->value : "", meaning);
	}
}

static void note_builds(const struct setting *setting, const struct recipe *recipe)
{
	if (recipe->form == FORM_BINARY)
		notes_add(setting->notes, "the program is a binary of unknown source, which only "
					  "the recorded device and driver will load");
	else if (recipe->recorded->form == FORM_BINARY)
		notes_add(setting->notes, "the application loaded a binary; this builds the source "
					  "that it came from");
	note_additions(setting, recipe->used);
	for (size_t i = 0; i < recipe->object_count; i++)
		note_builds(setting, recipe->objects[i]);
}

/* Counts the steps of a build as a program would make them, giving up beyond `most`. */
static size_t count_steps(const struct recipe *recipe, size_t most)
{
	size_t count = 1;

	for (size_t i = 0; i < recipe->object_count && count <= most; i++)
		count += count_steps(recipe->objects[i], most - count);
	return count;
}

static int find_program(const struct setting *setting)
{
	struct scene *scene = setting->scene;
	const struct build *build =
		reader_build(setting->reader, scene->pick->kernel->build, setting->err);
	struct recipe *recipe;

	if (!build ||
	    !(scene->device = reader_device(setting->reader, build->device, setting->err)) ||
	    !(recipe = recipes_get(&setting->scenery->recipes, build->id,
				   target_for(setting->scenery, scene->device), setting->err)))
		return -1;
	scene->recipe = recipe;
	if (!scene->obstacle)
		scene->obstacle = recipe->obstacle;
	if (count_steps(recipe, MOST_BUILD_STEPS) > MOST_BUILD_STEPS)
		scene->obstacle = "its program is linked from too many parts";

	int stale = depends_on_earlier(setting, recipe);
	if (stale > 0 && !scene->obstacle)
		scene->obstacle = "its program-scope variables depend on earlier launches; export "
				  "those with it, as a capture";
	if (!scene->obstacle) {
		note_builds(setting, recipe);
		note_settings(setting);
	}
	return MIN(stale, 0);
}

static int note_memory(const struct setting *setting, const struct plan *plan)
{
	int foreign = has_foreign_pointer(plan, setting->types, setting->err);

	if (foreign > 0)
		notes_add(setting->notes, "its data seems to hold a pointer to memory that was not "
					  "recorded; if the kernel follows that, it will crash");
	for (size_t i = 0; foreign >= 0 && i < plan->job.block_count; i++) {
		struct memory memory;

		if (reader_memory(setting->reader, plan->job.blocks[i].name.memory, &memory,
				  setting->err) < 0)
			return -1;
		if (memory.kind == MEMORY_USM)
			notes_add(setting->notes, "%s stands in for unified shared memory",
				  plan->job.blocks[i].kind == BLOCK_SVM ? "SVM" : "a buffer");
	}
	return MIN(foreign, 0);
}

static int find_inputs(const struct setting *setting)
{
	struct scenery *scenery = setting->scenery;
	struct scene *scene = setting->scene;
	struct planner planner = {setting->reader, &scenery->side,  scene->device,
				  scene->device,   &scenery->stage, NULL};
	struct plan plan;

	if (plan_launch(&plan, &planner, setting->command, setting->arena, setting->err) < 0)
		return -1;
	scene->obstacle = scene->device->little_endian ? plan.obstacle : "its device is big-endian";
	if (scene->obstacle)
		return 0;
	scene->job = plan.job;
	scene->blocks =
		must(arena_alloc(setting->arena, plan.job.block_count, sizeof *scene->blocks));
	for (size_t i = 0; i < plan.job.block_count; i++)
		scene->blocks[i].before = (struct bytes){
			scenery->stage.data + plan.job.blocks[i].place, plan.job.blocks[i].size};
	return note_memory(setting, &plan);
}

static void keep_subject(void *context, const struct subject *subject)
{
	const struct setting *setting = context;
	struct scene_block *block = &setting->scene->blocks[subject->access];

	*APPEND(setting->arena, block->subjects, block->subject_count) = *subject;
}

static int apply_expectation(const struct setting *setting, size_t index)
{
	const struct judge *judge = setting->scenery->judge;
	const struct command *command = setting->command;
	struct error *err = setting->err;
	const struct rule *rule;
	struct subject subject;

	if (rule_find(judge, RULE_EXPECT, setting->types, command, index, &rule, err) < 0)
		return -1;
	if (!rule)
		return 0;
	if (subject_of_argument(judge, setting->types, command, index, &subject, setting->arena,
				err) < 0)
		return -1;

	struct scene_block *block = &setting->scene->blocks[subject.access];
	if (expectation_apply(rule->expectation, &subject,
			      (uint8_t *)block->after.data + subject.offset, err) < 0)
		return fail(err, "--expect %s: %s", rule->text, err->text);
	/* The file may have told the type. */
	for (size_t i = 0; i < block->subject_count; i++)
		if (block->subjects[i].offset == subject.offset &&
		    block->subjects[i].size == subject.size)
			block->subjects[i] = subject;
	setting->scene->has_expectation = true;
	return 0;
}

/* A kernel that writes what is there already cannot be told from one that does not run. */
static void note_if_idle(const struct setting *setting)
{
	const struct scene *scene = setting->scene;

	for (size_t i = 0; i < scene->job.block_count; i++)
		if (!bytes_equal(scene->blocks[i].before, scene->blocks[i].after))
			return;
	notes_add(setting->notes,
		  "a launch that left its memory as it was also passes on a device that writes "
		  "nothing; an earlier one of its kernel may be a better test");
}

static int note_if_printing(const struct setting *setting)
{
	struct scenery *scenery = setting->scenery;
	const struct kernel *kernel =
		reader_kernel(setting->reader, setting->command->launch.kernel, setting->err);
	const struct printing *printing =
		kernel ? printing_of(&scenery->printings, setting->reader, kernel, setting->err)
		       : NULL;

	if (printing && printing->traits && !scenery->judge->ignores_printf)
		notes_add(setting->notes,
			  "the program shows what %s prints, but checks memory alone",
			  kernel->name);
	return printing ? 0 : -1;
}

static int find_results(const struct setting *setting)
{
	const struct command *command = setting->command;
	struct reader *answers = setting->scenery->answers;
	struct answer answer = {*command, setting->scene->device};

	if (answers &&
	    answer_find(&answer, answers, setting->scene->pick, setting->arena, setting->err) < 0)
		return -1;
	setting->scene->authority = answer.device;
	for (size_t i = 0; i < command->access_count; i++) {
		const struct content *after = &answer.command.accesses[i].after;
		uint8_t *bytes = content_copy(answers ? answers : setting->reader, after, 0,
					      after->size, setting->arena, setting->err);

		if (!bytes)
			return -1;
		setting->scene->blocks[i].after = (struct bytes){bytes, after->size};
	}
	if (pick_each_subject(setting->scene->pick, setting->scenery->judge, setting->types,
			      keep_subject, (void *)setting, setting->arena, setting->err) < 0)
		return -1;
	for (size_t i = 0; i < command->argument_count; i++)
		if (command->arguments[i].memory && apply_expectation(setting, i) < 0)
			return -1;
	note_if_idle(setting);
	return note_if_printing(setting);
}

int scene_set(struct scene *scene, struct scenery *scenery, const struct pick *pick,
	      struct notes *notes, struct arena *arena, struct error *err)
{
	const struct command *command = &pick->command;
	struct setting setting = {
		scene, scenery, command, scenery->picker->reader, scenery->picker->types,
		notes, arena,	err};

	*scene = (struct scene){pick, .obstacle = pick->no_inputs};
	/* A launch that never ended is worth having without a result: it may crash or hang. */
	if (!scene->obstacle && command->state == STATE_DONE)
		scene->obstacle = pick->no_results;
	if (find_program(&setting) < 0)
		return -1;
	if (!scene->obstacle && find_inputs(&setting) < 0)
		return -1;
	if (scene->obstacle)
		return 0;
	if (!(scene->signature = types_signature(setting.types, command, err)))
		return -1;
	if (!pick->no_results)
		return find_results(&setting);
	notes_add(notes, "%s, so the program checks only that the launch ends", pick->no_results);
	return 0;
}
