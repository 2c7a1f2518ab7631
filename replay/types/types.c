/* Finds the sources behind a kernel, and remembers what was learned from them. */
#include "replay/types/types.h"

#include <stdlib.h>

#include "base/must.h"
#include "replay/common/map.h"
#include "replay/types/parse.h"
#include "replay/types/signature.h"

const char *const type_origin_names[] = {
	[FROM_NOWHERE] = "unknown",	 [FROM_OPTION] = "option",
	[FROM_SOURCE] = "source",	 [FROM_DRIVER] = "driver",
	[FROM_IMAGE_FORMAT] = "format",	 [FROM_EXPECTED] = "expected",
	[FROM_CAST] = "guess-from-cast", [FROM_DATA] = "guess-from-data",
};

struct types {
	struct reader *reader;
	/* By the id of a build, and by that of a kernel. */
	struct map outlines, signatures;
	types_fallback *fallback;
	void *fallback_context;
	struct arena arena;
};

/* The builds from which one was made, itself included, each once. */
struct ancestry {
	const struct build **builds;
	size_t count;
	/* Whether some of the code has no source. */
	bool opaque;
};

struct types *types_open(struct reader *reader)
{
	struct types *types = must(calloc(1, sizeof *types));

	types->reader = reader;
	return types;
}

void types_close(struct types *types)
{
	if (!types)
		return;
	for (json_t **outline = map_first(&types->outlines); outline; outline = map_next(outline))
		json_decref(*outline);
	map_free(&types->outlines);
	map_free(&types->signatures);
	arena_free(&types->arena);
	free(types);
}

struct reader *types_reader(const struct types *types)
{
	return types->reader;
}

void types_set_fallback(struct types *types, types_fallback *fallback, void *context)
{
	types->fallback = fallback;
	types->fallback_context = context;
}

static const json_t *outline_for(struct types *types, const struct build *build, struct error *err)
{
	json_t **outline = MAP_GET(&types->outlines, build->id, json_t *);

	if (*outline)
		return *outline;

	const struct device *device = reader_device(types->reader, build->device, err);
	if (device)
		*outline = parse_build(reader_run(types->reader), device, build);
	return *outline;
}

static int add_ancestor(struct types *types, struct ancestry *ancestry, uint64_t id,
			struct arena *arena, struct error *err)
{
	const struct build *build = reader_build(types->reader, id, err);

	if (!build)
		return -1;
	for (size_t i = 0; i < ancestry->count; i++)
		if (ancestry->builds[i]->id == id)
			return 0;
	*APPEND(arena, ancestry->builds, ancestry->count) = build;
	return 0;
}

static int trace_ancestry(struct types *types, uint64_t id, struct ancestry *ancestry,
			  struct arena *arena, struct error *err)
{
	*ancestry = (struct ancestry){0};
	if (add_ancestor(types, ancestry, id, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < ancestry->count; i++) {
		const struct build *build = ancestry->builds[i];

		ancestry->opaque |=
			build->form != FORM_SOURCE && build->form != FORM_LINKED && !build->origin;
		if (build->origin && add_ancestor(types, ancestry, build->origin, arena, err) < 0)
			return -1;
		for (size_t j = 0; j < build->input_count; j++)
			if (build->inputs[j].role == INPUT_OBJECT &&
			    add_ancestor(types, ancestry, build->inputs[j].reference, arena, err) <
				    0)
				return -1;
	}
	return 0;
}

static const char *outline_text(const json_t *outline, const char *key)
{
	return json_string_value(json_object_get(outline, key));
}

static int learn_from_source(struct types *types, const struct kernel *kernel,
			     const struct command *launch, struct signature *signature,
			     struct error *err)
{
	SCOPED_ARENA(arena);
	struct ancestry ancestry;

	if (trace_ancestry(types, kernel->build, &ancestry, &arena, err) < 0)
		return -1;
	signature->problem = ancestry.opaque ? "the capture has no source for this kernel"
					     : "libclang cannot make out the kernel's parameters";
	for (size_t i = 0; i < ancestry.count; i++) {
		if (ancestry.builds[i]->form != FORM_SOURCE)
			continue;

		const json_t *outline = outline_for(types, ancestry.builds[i], err);
		if (!outline)
			return -1;

		const char *problem = outline_text(outline, "problem");
		const json_t *function =
			json_object_get(json_object_get(outline, "functions"), kernel->name);
		if (problem)
			signature->problem = problem;
		if (function || !signature->build)
			signature->build = ancestry.builds[i]->id;
		if (!function)
			continue;
		signature->first_line =
			(uint64_t)json_integer_value(json_object_get(function, "first_line"));
		signature->last_line =
			(uint64_t)json_integer_value(json_object_get(function, "last_line"));
		if (!problem)
			signature_from_source(signature, function, ancestry.builds[i], kernel,
					      launch, &types->arena);
		break;
	}
	return 0;
}

static void learn_from_drivers(struct types *types, const struct kernel *kernel,
			       struct signature *signature)
{
	SCOPED_ARENA(arena);
	struct kernel answer = {0};

	if (!signature_from_driver(signature, kernel, &types->arena) && types->fallback &&
	    types->fallback(types->fallback_context, kernel, &answer, &arena) &&
	    answer.parameter_count == signature->count)
		signature_from_driver(signature, &answer, &types->arena);
}

const struct signature *types_signature(struct types *types, const struct command *launch,
					struct error *err)
{
	uint64_t id = launch->launch.kernel;
	struct signature *known = MAP_FIND(&types->signatures, id);

	if (known)
		return known;

	const struct kernel *kernel = reader_kernel(types->reader, id, err);
	if (!kernel)
		return NULL;

	struct signature signature = {.count = kernel->parameter_count};
	signature.parameters =
		must(arena_alloc(&types->arena, signature.count, sizeof *signature.parameters));
	for (size_t i = 0; i < signature.count; i++)
		signature.parameters[i] = (struct parameter_type){.name = "", .written = ""};
	if (learn_from_source(types, kernel, launch, &signature, err) < 0)
		return NULL;
	if (signature.problem)
		learn_from_drivers(types, kernel, &signature);
	known = MAP_GET(&types->signatures, id, struct signature);
	*known = signature;
	return known;
}

int types_mutable_variable(struct types *types, uint64_t build, const char **name,
			   struct error *err)
{
	SCOPED_ARENA(arena);
	struct ancestry ancestry;

	*name = NULL;
	if (trace_ancestry(types, build, &ancestry, &arena, err) < 0)
		return -1;

	bool certain = !ancestry.opaque;
	for (size_t i = 0; i < ancestry.count && !*name; i++) {
		if (ancestry.builds[i]->form != FORM_SOURCE)
			continue;

		const json_t *outline = outline_for(types, ancestry.builds[i], err);
		if (!outline)
			return -1;
		*name = outline_text(outline, "variable");
		certain &= !outline_text(outline, "problem");
	}
	return *name || certain;
}
