/* Finds the sources behind a kernel, and remembers what was learned from them. */
#include "lib/clc/types/types.h"

#include <stdlib.h>

#include "lib/clc/parse.h"
#include "lib/clc/prelude.h"
#include "lib/clc/types/outline.h"
#include "lib/clc/types/signature.h"
#include "lib/program/build_source.h"
#include "lib/util/map.h"
#include "lib/util/util.h"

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
	/* By the id of a recorded build: the compile unit that replays it. */
	struct map replayed;
	/* The names of all kernels of the capture, and the id of the last that was read. */
	struct map kernel_names;
	uint64_t last_kernel;
	struct predefined predefined;
	types_fallback *fallback;
	void *fallback_context;
	struct arena arena;
};

/* One way to read a build or a kernel. It is the key of a map, so it must have no padding. */
struct cache_key {
	uint64_t id;
	/* NULL for the program as it was recorded. */
	const struct compile_unit *replayed;
	/* Whether the device's compiler is asked about its macros. */
	uint64_t asks_compiler;
};

/* The parts of a program that have source. */
struct units {
	const struct compile_unit **items;
	size_t count;
	bool is_replayed;
	/* Whether some of the program's code has no source. */
	bool opaque;
	/* What was visited: the ids of recorded builds, or the addresses of replayed units. */
	struct map seen;
};

static void units_free(struct units *units)
{
	map_free(&units->seen);
}

#define SCOPED_UNITS(name) CLEANUP(units_free) struct units name = {0}

struct types *types_open(struct reader *reader, kernel_lister *list_kernels)
{
	struct types *types = must(calloc(1, sizeof *types));

	types->reader = reader;
	types->predefined.list_kernels = list_kernels;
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
	map_free(&types->replayed);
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

void types_set_replayed(struct types *types, uint64_t build, const struct compile_unit *unit)
{
	*MAP_GET(&types->replayed, build, const struct compile_unit *) = unit;
}

/* A damaged kernel is skipped here. The damage is reported when that kernel itself is asked for. */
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

static const json_t *outline_for(struct types *types, const struct compile_unit *unit,
				 bool is_replayed, bool asks_compiler)
{
	struct cache_key key = {unit->build->id, is_replayed ? unit : NULL, asks_compiler};
	json_t **outline = MAP_GET(&types->outlines, key, json_t *);

	if (*outline)
		return *outline;

	SCOPED_ARENA(arena);
	const struct map *answers = NULL;
	struct conditions conditions = conditions_find(unit, NULL, &arena);
	if (asks_compiler) {
		answers = predefined_ask(&types->predefined, unit, &conditions);
		if (!answers)
			return outline_for(types, unit, is_replayed, false);
		conditions = conditions_find(unit, answers, &arena);
	}
	*outline = parse_source(&(struct parse_request){
		.unit = unit,
		.prelude = must(arena_printf(&arena, "%s%s", prelude_for(unit->device, &arena),
					     conditions_prelude(&conditions, answers, &arena))),
		.export = outline_export,
		.context = &(struct outline_request){kernel_names(types), &conditions},
	});
	return *outline;
}

/* Lists the sources behind a build, through links and through the origins of binaries. */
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
		if (build->form == FORM_SOURCE) {
			struct compile_unit *unit = must(arena_alloc(arena, 1, sizeof *unit));

			*unit = compile_unit_as_recorded(reader_run(types->reader), device, build,
							 arena);
			*APPEND(arena, units->items, units->count) = unit;
		} else {
			units->opaque |= build->form != FORM_LINKED && !build->origin;
		}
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

static void find_replayed_units(const struct compile_unit *unit, struct units *units)
{
	units->is_replayed = true;
	if (!MAP_MARK(&units->seen, unit))
		return;
	if (unit->form == FORM_SOURCE)
		*APPEND(&units->seen.arena, units->items, units->count) = unit;
	else
		units->opaque |= unit->form != FORM_LINKED;
	for (size_t i = 0; i < unit->object_count; i++)
		find_replayed_units(unit->objects[i], units);
}

static struct cast_hints cast_hints_of(const struct units *units)
{
	struct cast_hints hints = {.is_opaque = units->opaque};

	for (size_t i = 0; i < units->count; i++) {
		const struct compile_unit *unit = units->items[i];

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
		const json_t *outline = outline_for(types, units->items[i], units->is_replayed,
						    inputs->asks_compiler);
		const char *reason = outline_text(outline, "reason");
		const json_t *function = json_object_get(json_object_get(outline, "functions"),
							 inputs->kernel->name);

		if (reason)
			signature->reason = reason;
		if (function || !signature->build)
			signature->build = units->items[i]->build->id;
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
					      const struct compile_unit *replayed,
					      bool asks_compiler, struct error *err)
{
	struct cache_key key = {launch->launch.kernel, replayed, asks_compiler};
	struct signature *signature = MAP_FIND(&types->signatures, key);

	if (signature)
		return signature;

	SCOPED_UNITS(units);
	const struct kernel *recorded = reader_kernel(types->reader, key.id, err);
	if (!recorded ||
	    (!replayed && find_recorded_units(types, recorded->build, &units, err) < 0))
		return NULL;
	if (replayed)
		find_replayed_units(replayed, &units);

	/* What the recorded driver said of the parameters does not hold for another program. */
	struct kernel kernel = *recorded;
	if (replayed)
		kernel.parameters = NULL;

	struct signature_inputs inputs = {&kernel, launch, &units, cast_hints_of(&units),
					  asks_compiler};
	signature = MAP_GET(&types->signatures, key, struct signature);
	signature->count = kernel.parameter_count;
	signature->parameters =
		must(arena_alloc(&types->arena, signature->count, sizeof *signature->parameters));
	for (size_t i = 0; i < signature->count; i++)
		signature->parameters[i] = (struct parameter_type){.name = "", .written = ""};
	learn_from_source(types, &inputs, signature);
	if (signature->reason && !replayed)
		learn_from_drivers(types, &inputs, signature);
	return signature;
}

const struct signature *types_signature(struct types *types, const struct command *launch,
					struct error *err)
{
	return read_signature(types, launch, NULL, false, err);
}

/* Whether the replay compiles any source of the program otherwise than it was recorded. */
static bool changes_source(const struct compile_unit *replayed)
{
	SCOPED_UNITS(units);

	find_replayed_units(replayed, &units);
	for (size_t i = 0; i < units.count; i++)
		if (units.items[i]->is_changed)
			return true;
	return false;
}

/* Asks the device's compiler only if the parameter depends on its macros. */
static const struct signature *verified_signature(struct types *types, const struct command *launch,
						  const struct compile_unit *replayed,
						  size_t parameter, struct error *err)
{
	const struct signature *signature = read_signature(types, launch, replayed, false, err);

	if (signature && signature->parameters[parameter].is_provisional)
		return read_signature(types, launch, replayed, true, err);
	return signature;
}

int types_verify(struct types *types, const struct command *launch, size_t parameter,
		 const struct signature *signatures[2], struct error *err)
{
	const struct kernel *kernel = reader_kernel(types->reader, launch->launch.kernel, err);

	if (!kernel)
		return -1;

	const struct compile_unit *const *replayed = MAP_FIND(&types->replayed, kernel->build);
	signatures[0] = verified_signature(types, launch, NULL, parameter, err);
	signatures[1] = NULL;
	if (!signatures[0])
		return -1;
	if (!replayed || !changes_source(*replayed))
		return 0;
	signatures[1] = verified_signature(types, launch, *replayed, parameter, err);
	return signatures[1] ? 0 : -1;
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
		const json_t *outline = outline_for(types, units.items[i], false, false);

		*name = outline_text(outline, "variable");
		certain &= !outline_text(outline, "reason");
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
