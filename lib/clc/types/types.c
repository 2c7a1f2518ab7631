/* Finds the sources behind a kernel, and remembers what was learned from them. */
#include "lib/clc/types/types.h"

#include <stdlib.h>

#include "lib/clc/parse.h"
#include "lib/clc/predefined.h"
#include "lib/clc/prelude.h"
#include "lib/clc/types/outline.h"
#include "lib/clc/types/signature.h"
#include "lib/program/build_source.h"
#include "lib/util/map.h"
#include "lib/util/util.h"
#include "replay/runner/build/recipe.h"
#include "replay/runner/device/catalog.h"

const char *const type_origin_names[] = {
	[FROM_NOWHERE] = "unknown",	 [FROM_OPTION] = "option",
	[FROM_SOURCE] = "source",	 [FROM_DRIVER] = "driver",
	[FROM_IMAGE_FORMAT] = "format",	 [FROM_EXPECTED] = "expected",
	[FROM_CAST] = "guess-from-cast", [FROM_DATA] = "guess-from-data",
};

struct types {
	struct reader *reader;
	/* By `struct cache_key`. */
	struct map outlines, signatures;
	/* By the id of a build. */
	struct map recipes;
	/* The names of all kernels of the capture, and the id of the last that was read. */
	struct map kernel_names;
	uint64_t last_kernel;
	struct predefined predefined;
	types_fallback *fallback;
	void *fallback_context;
	struct arena arena;
};

/* One way to read a build or a kernel. As the key of a map, it has no padding. */
struct cache_key {
	uint64_t id;
	/* NULL for the program as it was recorded. */
	const struct recipe *recipe;
	/* Whether the device's compiler is asked about its macros. */
	uint64_t asks_compiler;
};

/* A source text of a program, and how it is compiled. */
struct unit {
	const struct build *build;
	const struct recipe *recipe;
	const struct device *device;
	struct bytes code;
	struct flags flags;
};

struct units {
	struct unit *items;
	size_t count;
	/* Whether some of the code has no source. */
	bool opaque;
	/* The ids of the builds, or the recipes, that were visited. */
	struct map seen;
};

static void units_free(struct units *units)
{
	map_free(&units->seen);
}

#define SCOPED_UNITS(name) CLEANUP(units_free) struct units name = {0}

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
	map_free(&types->recipes);
	map_free(&types->kernel_names);
	predefined_free(&types->predefined);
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

void types_set_recipe(struct types *types, const struct recipe *recipe)
{
	*MAP_GET(&types->recipes, recipe->name.build, const struct recipe *) = recipe;
}

/* Damage is reported when the kernel itself is asked for. */
static const struct map *kernel_names(struct types *types)
{
	struct error ignored;

	while (reader_next_id(types->reader, RECORD_KERNEL, &types->last_kernel, &ignored) > 0) {
		const struct kernel *kernel =
			reader_kernel(types->reader, types->last_kernel, &ignored);

		if (kernel)
			map_mark(&types->kernel_names, kernel->name, strlen(kernel->name));
	}
	return &types->kernel_names;
}

static const json_t *outline_for(struct types *types, const struct unit *unit, bool asks_compiler)
{
	struct cache_key cache_key = {unit->build->id, unit->recipe, asks_compiler};
	json_t **outline = MAP_GET(&types->outlines, cache_key, json_t *);

	if (*outline)
		return *outline;

	SCOPED_ARENA(arena);
	const struct map *answers = NULL;
	struct conditions conditions =
		conditions_find(unit->build, unit->code, unit->flags, NULL, &arena);
	if (asks_compiler) {
		answers = predefined_ask(&types->predefined, unit->device,
					 unit->recipe ? unit->recipe->name.target->library : NULL,
					 unit->flags, &conditions);
		if (!answers)
			return outline_for(types, unit, false);
		conditions = conditions_find(unit->build, unit->code, unit->flags, answers, &arena);
	}
	*outline = parse_source(&(struct parse_request){
		.device = unit->device,
		.build = unit->build,
		.code = unit->code,
		.flags = unit->flags,
		.prelude = must(arena_printf(&arena, "%s%s", prelude_for(unit->device, &arena),
					     conditions_prelude(&conditions, answers, &arena))),
		.describe = outline_export,
		.context = &(struct outline_request){kernel_names(types), &conditions},
	});
	return *outline;
}

/* Lists the sources from which a build was made. */
static int find_recorded_units(struct types *types, uint64_t id, struct units *units,
			       struct error *err)
{
	struct arena *arena = &units->seen.arena;

	*MAP_GET(&units->seen, id, uint64_t) = id;
	for (const uint64_t *next = map_first(&units->seen); next; next = map_next(next)) {
		const struct build *build = reader_build(types->reader, *next, err);
		const struct device *device =
			build ? reader_device(types->reader, build->device, err) : NULL;

		if (!device)
			return -1;
		if (build->form == FORM_SOURCE)
			*APPEND(arena, units->items, units->count) = (struct unit){
				build, NULL, device, build_source(build),
				build_flags(reader_run(types->reader), device, build, arena)};
		else
			units->opaque |= build->form != FORM_LINKED && !build->origin;
		if (build->origin)
			*MAP_GET(&units->seen, build->origin, uint64_t) = build->origin;
		for (size_t i = 0; i < build->input_count; i++) {
			uint64_t object = build->inputs[i].reference;

			if (build->inputs[i].role == INPUT_OBJECT)
				*MAP_GET(&units->seen, object, uint64_t) = object;
		}
	}
	return 0;
}

static void find_replayed_units(const struct recipe *recipe, struct units *units)
{
	if (!MAP_MARK(&units->seen, recipe))
		return;
	if (recipe->form == FORM_SOURCE)
		*APPEND(&units->seen.arena, units->items, units->count) =
			(struct unit){recipe->used, recipe, &recipe->name.target->device,
				      recipe->code, recipe->flags};
	else
		units->opaque |= recipe->form != FORM_LINKED;
	for (size_t i = 0; i < recipe->object_count; i++)
		find_replayed_units(recipe->objects[i], units);
}

static struct cast_hints cast_hints_of(const struct units *units)
{
	struct cast_hints hints = {.is_opaque = units->opaque};

	for (size_t i = 0; i < units->count; i++) {
		const struct unit *unit = &units->items[i];

		cast_hints_add(&hints, unit->code);
		for (size_t j = 0; j < unit->build->input_count; j++)
			cast_hints_add(&hints, unit->build->inputs[j].data);
		for (size_t j = 0; j < unit->flags.count; j++) {
			const char *text = unit->flags.items[j].value;

			cast_hints_add(&hints, (struct bytes){text, text ? strlen(text) : 0});
		}
	}
	return hints;
}

static const char *outline_text(const json_t *outline, const char *key)
{
	return json_string_value(json_object_get(outline, key));
}

/* What a signature is made from. */
struct signature_inputs {
	const struct kernel *kernel;
	const struct command *launch;
	const struct units *units;
	struct cast_hints hints;
	bool asks_compiler;
};

static void learn_from_source(struct types *types, const struct signature_inputs *inputs,
			      struct signature *signature)
{
	const struct units *units = inputs->units;

	signature->reason = units->opaque ? "the capture has no source for this kernel"
					  : "libclang cannot make out the kernel's parameters";
	for (size_t i = 0; i < units->count; i++) {
		const json_t *outline = outline_for(types, &units->items[i], inputs->asks_compiler);
		const char *reason = outline_text(outline, "problem");
		const json_t *function = json_object_get(json_object_get(outline, "functions"),
							 inputs->kernel->name);

		if (reason)
			signature->reason = reason;
		if (function || !signature->build)
			signature->build = units->items[i].build->id;
		if (!function)
			continue;
		signature->first_line =
			(uint64_t)json_integer_value(json_object_get(function, "first_line"));
		signature->last_line =
			(uint64_t)json_integer_value(json_object_get(function, "last_line"));
		if (!reason)
			signature_from_source(signature, outline, function, inputs->hints,
					      inputs->kernel, inputs->launch, &types->arena);
		break;
	}
}

static void learn_from_drivers(struct types *types, const struct signature_inputs *inputs,
			       struct signature *signature)
{
	SCOPED_ARENA(arena);
	struct kernel answer = {0};

	if (!signature_from_driver(signature, inputs->kernel, inputs->hints, &types->arena) &&
	    types->fallback &&
	    types->fallback(types->fallback_context, inputs->kernel, &answer, &arena) &&
	    answer.parameter_count == signature->count)
		signature_from_driver(signature, &answer, inputs->hints, &types->arena);
}

static const struct signature *read_signature(struct types *types, const struct command *launch,
					      const struct recipe *recipe, bool asks_compiler,
					      struct error *err)
{
	struct cache_key cache_key = {launch->launch.kernel, recipe, asks_compiler};
	struct signature *signature = MAP_FIND(&types->signatures, cache_key);

	if (signature)
		return signature;

	SCOPED_UNITS(units);
	const struct kernel *recorded = reader_kernel(types->reader, cache_key.id, err);
	if (!recorded || (!recipe && find_recorded_units(types, recorded->build, &units, err) < 0))
		return NULL;
	if (recipe)
		find_replayed_units(recipe, &units);

	/* What the recorded driver said of the parameters does not hold for another program. */
	struct kernel kernel = *recorded;
	if (recipe)
		kernel.parameters = NULL;

	struct signature_inputs inputs = {&kernel, launch, &units, cast_hints_of(&units),
					  asks_compiler};
	signature = MAP_GET(&types->signatures, cache_key, struct signature);
	signature->count = kernel.parameter_count;
	signature->parameters =
		must(arena_alloc(&types->arena, signature->count, sizeof *signature->parameters));
	for (size_t i = 0; i < signature->count; i++)
		signature->parameters[i] = (struct parameter_type){.name = "", .written = ""};
	learn_from_source(types, &inputs, signature);
	if (signature->reason && !recipe)
		learn_from_drivers(types, &inputs, signature);
	return signature;
}

const struct signature *types_signature(struct types *types, const struct command *launch,
					struct error *err)
{
	return read_signature(types, launch, NULL, false, err);
}

/* Whether a recipe compiles a source otherwise than it was recorded. */
static bool changes_source(struct types *types, const struct recipe *recipe)
{
	SCOPED_UNITS(units);
	struct error ignored;

	find_replayed_units(recipe, &units);
	for (size_t i = 0; i < units.count; i++) {
		const struct unit *unit = &units.items[i];
		const struct device *device =
			reader_device(types->reader, unit->build->device, &ignored);

		if (!device || !device_is_same(device, unit->device) ||
		    strcmp(unit->recipe->options, unit->recipe->recorded_options) != 0 ||
		    !bytes_equal(unit->code, build_source(unit->build)))
			return true;
	}
	return false;
}

int types_verify(struct types *types, const struct command *launch, size_t parameter,
		 const struct signature *signatures[2], struct error *err)
{
	const struct kernel *kernel = reader_kernel(types->reader, launch->launch.kernel, err);

	if (!kernel)
		return -1;

	const struct recipe *const *recipe = MAP_FIND(&types->recipes, kernel->build);
	const struct recipe *sides[2] = {NULL,
					 recipe && changes_source(types, *recipe) ? *recipe : NULL};
	signatures[1] = NULL;
	for (int side = 0; side < (sides[1] ? 2 : 1); side++) {
		signatures[side] = read_signature(types, launch, sides[side], false, err);
		if (signatures[side] && signatures[side]->parameters[parameter].is_provisional)
			signatures[side] = read_signature(types, launch, sides[side], true, err);
		if (!signatures[side])
			return -1;
	}
	return 0;
}

int types_mutable_variable(struct types *types, uint64_t build, const char **name,
			   struct error *err)
{
	SCOPED_UNITS(units);

	*name = NULL;
	if (find_recorded_units(types, build, &units, err) < 0)
		return -1;

	bool certain = !units.opaque;
	for (size_t i = 0; i < units.count && !*name; i++) {
		const json_t *outline = outline_for(types, &units.items[i], false);

		*name = outline_text(outline, "variable");
		certain &= !outline_text(outline, "problem");
	}
	return *name || certain;
}

int build_has_globals(struct types *types, const struct build *build, struct error *err)
{
	const char *name = NULL;
	/* The source knows best: drivers count constant tables too, or count nothing. */
	int known = types_mutable_variable(types, build->id, &name, err);

	if (known < 0)
		return -1;
	return known ? name != NULL : build->globals_size > 0;
}
