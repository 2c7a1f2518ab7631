#include "replay/export/reproducer/spec.h"

#include <assert.h>

#include "lib/compare/compare_options.h"
#include "lib/compare/expectation.h"
#include "lib/compare/typed_arg.h"
#include "lib/program/driver_settings.h"
#include "lib/program/flag_history.h"
#include "replay/export/expected_result.h"
#include "replay/runner/plan/foreign_pointers.h"

/* Nested links can name one object exponentially often, and a reproducer builds it each time. */
#define MAX_BUILD_STEPS 4096

/* A recorded device as the target of recipes, whether or not this machine has it. */
struct recorded_target {
	struct target target;
	struct recorded_target *next;
};

struct spec_builder {
	struct repro_spec *spec;
	struct repro_context *shared;
	const struct command *command;
	struct reader *reader;
	struct types *types;
	struct notes *notes;
	struct arena *arena;
	struct error *err;
};

void repro_context_open(struct repro_context *shared, struct launch_iter *iter,
			const struct compare_options *compare_options, struct reader *expect_from)
{
	*shared = (struct repro_context){
		iter,
		compare_options,
		expect_from,
		.side.prefers_source = true,
		.edits.side = &shared->side,
		.recipes = {iter->reader, &shared->edits, .notes = &shared->replay_notes},
		.globals = {iter->types, .survey = &iter->survey},
	};
}

void repro_context_close(struct repro_context *shared)
{
	staging_free(&shared->staging);
	globals_free(&shared->globals);
	printf_cache_free(&shared->printf_cache);
	recipes_free(&shared->recipes);
	arena_free(&shared->replay_notes.arena);
	arena_free(&shared->arena);
}

static const struct target *target_for(struct repro_context *shared, const struct device *device)
{
	struct recorded_target *recorded_target = shared->recorded_targets;

	while (recorded_target && recorded_target->target.device.id != device->id)
		recorded_target = recorded_target->next;
	if (!recorded_target) {
		recorded_target = must(arena_alloc(&shared->arena, 1, sizeof *recorded_target));
		*recorded_target = (struct recorded_target){{device->id, .device = *device},
							    shared->recorded_targets};
		shared->recorded_targets = recorded_target;
	}
	return &recorded_target->target;
}

/* Whether earlier launches may have changed program-scope variables: 1, 0, or -1. */
static int depends_on_earlier_launches(const struct spec_builder *builder, struct recipe *recipe)
{
	struct globals *globals = &builder->shared->globals;
	struct build_history *history = globals_history(globals, recipe, builder->err);

	if (!history)
		return -1;

	int stale = globals_are_stale(globals, history, (uint64_t)builder->command->launch.number,
				      builder->err);
	/* Each reproducer runs alone, so the reproducers of later launches lack this launch. */
	history->has_gap = true;
	return stale;
}

static void note_additions(const struct spec_builder *builder, const struct build *build)
{
	struct flag_history history = flag_history_of(reader_run(builder->reader),
						      builder->spec->device, build, builder->arena);

	for (size_t i = 0; i < history.injected.count; i++)
		if (!history.injected.items[i].is_ignored && !history.injected.items[i].is_moved)
			notes_add(builder->notes, "%s is among the options, since %s added it",
				  history.injected.items[i].flag.text,
				  history.injected.items[i].by.name);
	if (build->swapped_code.data)
		notes_add(builder->notes, "the source is what a tool made of the application's");
}

static void note_settings(const struct spec_builder *builder)
{
	const struct run *run = reader_run(builder->reader);

	for (size_t i = 0; i < run->variable_count; i++) {
		const struct variable *variable = &run->variables[i];
		const char *meaning =
			driver_setting_meaning(run, builder->spec->device, variable->name);

		if (meaning)
			notes_add(builder->notes, "it was recorded with %s=%s, which %s",
				  variable->name, variable->value ? variable->value : "", meaning);
	}
}

static void note_builds(const struct spec_builder *builder, const struct recipe *recipe)
{
	if (recipe->form == FORM_BINARY)
		notes_add(builder->notes, "the program is a binary of unknown source, which only "
					  "the recorded device and driver will load");
	else if (recipe->recorded->form == FORM_BINARY)
		notes_add(builder->notes, "the application loaded a binary; this builds the source "
					  "that it came from");
	note_additions(builder, recipe->used);
	for (size_t i = 0; i < recipe->object_count; i++)
		note_builds(builder, recipe->objects[i]);
}

/* Counts the steps of a build as a reproducer would make them, giving up beyond `limit`. */
static size_t count_steps(const struct recipe *recipe, size_t limit)
{
	size_t count = 1;

	for (size_t i = 0; i < recipe->object_count && count <= limit; i++)
		count += count_steps(recipe->objects[i], limit - count);
	return count;
}

static int find_program(const struct spec_builder *builder)
{
	struct repro_spec *spec = builder->spec;
	const struct build *build =
		reader_build(builder->reader, spec->selected->kernel->build, builder->err);

	if (!build)
		return -1;
	spec->device = reader_device(builder->reader, build->device, builder->err);
	if (!spec->device)
		return -1;

	struct recipe *recipe =
		recipes_get(&builder->shared->recipes, build->id,
			    target_for(builder->shared, spec->device), builder->err);
	if (!recipe)
		return -1;
	spec->recipe = recipe;
	if (!spec->reason)
		spec->reason = recipe->reason;
	if (count_steps(recipe, MAX_BUILD_STEPS) > MAX_BUILD_STEPS)
		spec->reason = "its program is linked from too many parts";

	int stale = depends_on_earlier_launches(builder, recipe);
	if (stale > 0 && !spec->reason)
		spec->reason = "its program-scope variables depend on earlier launches; export "
			       "those with it, as a capture";
	if (!spec->reason) {
		note_builds(builder, recipe);
		note_settings(builder);
	}
	return stale < 0 ? -1 : 0;
}

static int note_memory(const struct spec_builder *builder, const struct plan *plan)
{
	int foreign = has_foreign_pointer(plan, builder->types, builder->err);

	if (foreign < 0)
		return -1;
	if (foreign)
		notes_add(builder->notes, "its data seems to hold a pointer to memory that was not "
					  "recorded; if the kernel follows that, it will crash");
	for (size_t i = 0; i < plan->job.block_count; i++) {
		struct memory memory;

		if (reader_memory(builder->reader, plan->job.blocks[i].name.memory, &memory,
				  builder->err) < 0)
			return -1;
		if (memory.kind == MEMORY_USM)
			notes_add(builder->notes, "%s stands in for unified shared memory",
				  plan->job.blocks[i].kind == BLOCK_SVM ? "SVM" : "a buffer");
	}
	return 0;
}

static int find_inputs(const struct spec_builder *builder)
{
	struct repro_context *shared = builder->shared;
	struct repro_spec *spec = builder->spec;
	struct planner planner = {builder->reader, &shared->side,    spec->device,
				  spec->device,	   &shared->staging, NULL};
	struct plan plan;

	if (plan_launch(&plan, &planner, builder->command, builder->arena, builder->err) < 0)
		return -1;
	spec->reason = spec->device->little_endian ? plan.reason : "its device is big-endian";
	if (spec->reason)
		return 0;
	spec->job = plan.job;
	spec->blocks =
		must(arena_alloc(builder->arena, plan.job.block_count, sizeof *spec->blocks));
	for (size_t i = 0; i < plan.job.block_count; i++)
		spec->blocks[i].before = (struct bytes){
			shared->staging.data + plan.job.blocks[i].offset, plan.job.blocks[i].size};
	return note_memory(builder, &plan);
}

static void keep_typed_arg(void *context, const struct typed_arg *typed_arg)
{
	const struct spec_builder *builder = context;

	assert(typed_arg->access < builder->spec->job.block_count);

	struct repro_block *block = &builder->spec->blocks[typed_arg->access];
	*APPEND(builder->arena, block->typed_args, block->typed_arg_count) = *typed_arg;
}

static int apply_expectation(const struct spec_builder *builder, size_t index)
{
	const struct compare_options *compare_options = builder->shared->compare_options;
	const struct command *command = builder->command;
	struct error *err = builder->err;
	const struct rule *rule;
	struct typed_arg typed_arg;

	if (rule_find(compare_options, RULE_EXPECT, builder->types, command, index, &rule, err) < 0)
		return -1;
	if (!rule)
		return 0;
	if (typed_arg_init(compare_options, builder->types, command, index, &typed_arg,
			   builder->arena, err) < 0)
		return -1;

	struct repro_block *block = &builder->spec->blocks[typed_arg.access];
	if (expectation_apply(rule->expectation, &typed_arg,
			      (uint8_t *)block->after.data + typed_arg.offset, err) < 0)
		return fail(err, "--expect %s: %s", rule->text, err->text);
	/* The file of --expect may have supplied the type of the argument. */
	for (size_t i = 0; i < block->typed_arg_count; i++)
		if (block->typed_args[i].offset == typed_arg.offset &&
		    block->typed_args[i].size == typed_arg.size)
			block->typed_args[i] = typed_arg;
	builder->spec->has_expectation = true;
	return 0;
}

/* A kernel that writes what is there already cannot be told from one that does not run. */
static void note_if_unchanged(const struct spec_builder *builder)
{
	const struct repro_spec *spec = builder->spec;

	for (size_t i = 0; i < spec->job.block_count; i++)
		if (!bytes_equal(spec->blocks[i].before, spec->blocks[i].after))
			return;
	notes_add(builder->notes,
		  "a launch that left its memory as it was also passes on a device that writes "
		  "nothing; an earlier one of its kernel may be a better test");
}

static int note_if_printing(const struct spec_builder *builder)
{
	struct repro_context *shared = builder->shared;
	const struct kernel *kernel =
		reader_kernel(builder->reader, builder->command->launch.kernel, builder->err);

	if (!kernel)
		return -1;

	const struct printf_usage *usage =
		printf_usage_of(&shared->printf_cache, builder->reader, kernel, builder->err);
	if (!usage)
		return -1;
	if (usage->traits && !shared->compare_options->ignores_printf)
		notes_add(builder->notes,
			  "the program shows what %s prints, but checks memory alone",
			  kernel->name);
	return 0;
}

static int find_results(const struct spec_builder *builder)
{
	const struct command *command = builder->command;
	struct reader *expect_from = builder->shared->expect_from;
	struct expected_result expected = {*command, builder->spec->device};

	if (expect_from && expected_result_find(&expected, expect_from, builder->spec->selected,
						builder->arena, builder->err) < 0)
		return -1;
	builder->spec->expected_device = expected.device;
	for (size_t i = 0; i < command->access_count; i++) {
		const struct content *after = &expected.command.accesses[i].after;
		uint8_t *bytes = content_copy(expect_from ? expect_from : builder->reader, after, 0,
					      after->size, builder->arena, builder->err);

		if (!bytes)
			return -1;
		builder->spec->blocks[i].after = (struct bytes){bytes, after->size};
	}
	if (selected_launch_visit_memory(builder->spec->selected, builder->shared->compare_options,
					 builder->types, keep_typed_arg, (void *)builder,
					 builder->arena, builder->err) < 0)
		return -1;
	for (size_t i = 0; i < command->argument_count; i++)
		if (command->arguments[i].memory && apply_expectation(builder, i) < 0)
			return -1;
	note_if_unchanged(builder);
	return note_if_printing(builder);
}

int repro_spec_make(struct repro_spec *spec, struct repro_context *shared,
		    const struct selected_launch *selected, struct notes *notes,
		    struct arena *arena, struct error *err)
{
	const struct command *command = &selected->command;
	struct spec_builder builder = {
		spec,  shared, command, shared->iter->reader, shared->iter->types,
		notes, arena,  err};

	*spec = (struct repro_spec){selected, .reason = selected->no_inputs_reason};
	/* A launch that never ended is exported without a result, to show the crash or hang. */
	if (!spec->reason && command->state == STATE_DONE)
		spec->reason = selected->no_results_reason;
	if (find_program(&builder) < 0)
		return -1;
	if (!spec->reason && find_inputs(&builder) < 0)
		return -1;
	if (spec->reason)
		return 0;
	spec->signature = types_signature(builder.types, command, err);
	if (!spec->signature)
		return -1;
	if (!selected->no_results_reason)
		return find_results(&builder);
	notes_add(notes, "%s, so the program checks only that the launch ends",
		  selected->no_results_reason);
	return 0;
}
