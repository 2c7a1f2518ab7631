#include "replay/runner/compile/builder.h"

#include "lib/driver/describe.h"
#include "lib/program/quirks.h"

struct build_result {
	struct job_outcome outcome;
	/* Whether the build failed for good, so that another try would be pointless. */
	bool is_final;
};

static struct program_job job_for(const struct recipe *recipe, struct arena *arena)
{
	const struct include_tree *include_tree = &recipe->include_tree;
	const struct build *build = recipe->used;
	struct flags flags = include_tree_redirect_flags(include_tree, recipe->flags, arena);
	struct build_input *inputs = must(arena_alloc(arena, build->input_count, sizeof *inputs));
	struct digest *objects = must(arena_alloc(arena, recipe->object_count, sizeof *objects));
	struct program_job job = {
		.key = recipe->key,
		.step = recipe->step,
		.form = recipe->form,
		.code = recipe->form == FORM_SOURCE
				? include_tree_redirect_text(include_tree, recipe->code, arena)
				: recipe->code,
		.options = options_for_device(&recipe->name.target->device, flags, arena),
		.directory = include_tree->directory,
		.inputs = inputs,
		.objects = objects,
		.object_count = recipe->object_count,
	};

	for (size_t i = 0; i < recipe->object_count; i++)
		objects[i] = recipe->objects[i]->key;
	for (size_t i = 0; i < build->input_count; i++) {
		struct build_input input = build->inputs[i];

		if (input.role == INPUT_HEADER)
			input.data = include_tree_redirect_text(include_tree, input.data, arena);
		if (input.role == INPUT_HEADER ||
		    (input.role == INPUT_CONSTANT && recipe->form == FORM_IL))
			inputs[job.input_count++] = input;
	}
	return job;
}

struct job_outcome builder_build(struct builder *builder, struct worker *worker,
				 const struct recipe *recipe, uint64_t limit_ns)
{
	struct build_result *result = MAP_FIND(&builder->results, recipe->key);
	SCOPED_ARENA(arena);

	if (result && (result->is_final || worker_has_program(worker, recipe->key)))
		return result->outcome;
	for (size_t i = 0; i < recipe->object_count; i++) {
		struct job_outcome outcome =
			builder_build(builder, worker, recipe->objects[i], limit_ns);

		if (outcome.kind != OUTCOME_DONE)
			return outcome;
	}

	struct arena *lasting = &builder->results.arena;
	struct program_job job = job_for(recipe, &arena);
	bool is_suspect = worker_is_suspect(worker);
	struct job_outcome outcome = worker_build(worker, &job, limit_ns, lasting);

	if (outcome.log)
		outcome.log =
			include_tree_restore_paths(&recipe->include_tree, outcome.log, lasting);
	if (outcome.reported)
		outcome.reported = include_tree_restore_paths(&recipe->include_tree,
							      outcome.reported, lasting);
	/* If the program has been built before, a failure is this worker's, and is not recorded. */
	if (result && result->outcome.kind == OUTCOME_DONE)
		return outcome;

	bool may_be_retried = outcome.kind == OUTCOME_CRASHED && is_suspect;
	result = MAP_GET(&builder->results, recipe->key, struct build_result);
	result->outcome = outcome;
	result->is_final = outcome.kind != OUTCOME_DONE && !may_be_retried;
	return outcome;
}

const struct job_outcome *builder_outcome(const struct builder *builder,
					  const struct recipe *recipe)
{
	const struct build_result *result = MAP_FIND(&builder->results, recipe->key);

	return result ? &result->outcome : NULL;
}

void builder_free(struct builder *builder)
{
	map_free(&builder->results);
}

/* A mere warning about an extension must not excuse some other error. */
static bool is_in_an_error(const char *log, const char *word)
{
	for (const char *at = log; (at = strcasestr(at, "error"));) {
		size_t length = strcspn(at, "\n");

		if (memmem(at, length, word, strlen(word)))
			return true;
		at += length;
	}
	return false;
}

const char *missing_extension(const char *log, const struct device *recorded,
			      const struct device *target, struct arena *arena)
{
	char *names = must(arena_printf(arena, "%s %s", recorded->extensions, recorded->features));

	for (const char *name; (name = strsep(&names, " "));)
		if (*name && is_in_an_error(log, name) && !has_word(target->extensions, name) &&
		    !has_word(target->features, name))
			return name;
	if (recorded->double_fp_config && !target->double_fp_config &&
	    is_in_an_error(log, "double"))
		return "cl_khr_fp64";
	if (has_word(recorded->extensions, "cl_khr_fp16") &&
	    !has_word(target->extensions, "cl_khr_fp16") && is_in_an_error(log, "half"))
		return "cl_khr_fp16";
	return NULL;
}
