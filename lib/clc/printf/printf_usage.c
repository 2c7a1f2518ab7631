#include "lib/clc/printf/printf_usage.h"

#include "lib/clc/lexer.h"
#include "lib/clc/parse.h"
#include "lib/clc/prelude.h"
#include "lib/clc/printf/spirv.h"
#include "lib/program/build_source.h"
#include "lib/program/program.h"
#include "lib/util/util.h"

/* One source, SPIR-V module or binary of a program. */
struct part {
	struct compile_unit unit;
	bool has_printf_word;
	/* See call_graph.h. NULL until it is needed. */
	json_t *calls;
};

/* The search for what one kernel can print. */
struct search {
	struct printf_cache *printf_cache;
	struct reader *reader;
	const char *kernel;
	struct part **parts;
	size_t part_count;
	struct printf_usage *answer;
	/* The names of the functions that have been visited. */
	struct map visited;
	struct error *err;
};

static bool has_printf_token(struct scanner scanner)
{
	for (struct token token; (token = scan_nonblank(&scanner)).kind != TOKEN_END;) {
		if (token.kind == TOKEN_DIRECTIVE && has_printf_token(scanner_of_directive(token)))
			return true;
		if (token_is_among(token, PRINTF_NAMES))
			return true;
	}
	return false;
}

bool text_has_printf(struct bytes text)
{
	return bytes_contain(text, "printf") && has_printf_token(scanner_of_file(text));
}

bool flags_have_printf(const struct flags *flags)
{
	for (size_t i = 0; i < flags->count; i++)
		if (strstr(flags->items[i].text, "printf"))
			return true;
	return false;
}

static bool source_has_printf(const struct compile_unit *source)
{
	const struct build *build = source->build;
	/* A tool may have changed the application's own source. */
	bool has = text_has_printf(source->code) || text_has_printf(build->code) ||
		   flags_have_printf(&source->flags);

	for (size_t i = 0; !has && i < build->input_count; i++)
		has = text_has_printf(build->inputs[i].data);
	return has;
}

/* PoCL puts printf_buffer and printf_float_libc into every binary. */
static bool binary_has_printf(struct bytes code)
{
	const char *at = code.data, *end = at ? at + code.size : NULL;

	while (at && (at = memmem(at, (size_t)(end - at), "printf", strlen("printf")))) {
		struct token rest = {.text = at, .length = (size_t)(end - at)};

		if (!token_begins_with(rest, "printf_buffer") &&
		    !token_begins_with(rest, "printf_float_libc"))
			return true;
		at++;
	}
	return false;
}

static void assume_any_printing(struct search *search)
{
	search->answer->traits = PRINTF_ANY_TRAIT;
	search->answer->program_may_print = true;
}

static int add_part(struct search *search, const struct build *build)
{
	struct part *part = MAP_GET(&search->printf_cache->parts, build->id, struct part);
	const struct device *device = reader_device(search->reader, build->device, search->err);

	if (!device)
		return -1;
	if (!part->unit.build) {
		part->unit = compile_unit_as_recorded(reader_run(search->reader), device, build,
						      &search->printf_cache->parts.arena);
		part->has_printf_word = build->form == FORM_SOURCE
						? source_has_printf(&part->unit)
						: binary_has_printf(part->unit.code);
	}
	*APPEND(&search->visited.arena, search->parts, search->part_count) = part;
	return 0;
}

static int gather_parts(struct search *search, const struct kernel *kernel)
{
	struct program program;

	if (program_of_kernel(&program, search->reader, kernel, search->err) < 0)
		return -1;
	if (program.count == MAX_PROGRAM_BUILDS)
		assume_any_printing(search);
	for (size_t i = 0; i < program.count; i++)
		if (build_has_own_code(program.builds[i]) &&
		    add_part(search, program.builds[i]) < 0)
			return -1;
	return 0;
}

static void visit_function(struct search *search, const char *name)
{
	if (!map_mark(&search->visited, name, strlen(name) + 1))
		return;
	for (size_t i = 0; i < search->part_count; i++) {
		json_t *function = json_object_get(
			json_object_get(search->parts[i]->calls, "functions"), name);
		json_t *uses = json_object_get(function, "uses");

		search->answer->traits |=
			(int)json_integer_value(json_object_get(function, "printfs"));
		for (void *at = json_object_iter(uses); at; at = json_object_iter_next(uses, at))
			visit_function(search, json_object_iter_key(at));
	}
}

/* Whether libclang has seen all that the driver compiled of the visited functions. */
static bool is_fully_parsed(const struct search *search, const struct part *part)
{
	json_t *outline = json_object_get(part->calls, "outline");
	json_t *functions = json_object_get(outline, "functions");

	if (!outline || json_object_get(outline, "reason"))
		return false;
	for (void *at = json_object_iter(functions); at;
	     at = json_object_iter_next(functions, at)) {
		const char *name = json_object_iter_key(at);

		if (map_find(&search->visited, name, strlen(name) + 1) &&
		    !json_is_true(json_object_get(json_object_iter_value(at), "clean")))
			return false;
	}
	return true;
}

static void search_sources(struct search *search)
{
	SCOPED_ARENA(arena);
	bool has_kernel = false;

	for (size_t i = 0; i < search->part_count; i++) {
		struct part *part = search->parts[i];

		if (part->unit.form == FORM_SOURCE && !part->calls)
			part->calls = parse_source(&(struct parse_request){
				.unit = &part->unit,
				.prelude = prelude_for(part->unit.device, &arena),
				.export = call_graph_export,
			});
		if (json_object_get(json_object_get(part->calls, "functions"), search->kernel))
			has_kernel = true;
	}
	visit_function(search, search->kernel);
	visit_function(search, OUTSIDE_FUNCTIONS);
	for (size_t i = 0; i < search->part_count; i++)
		if (!has_kernel || !is_fully_parsed(search, search->parts[i]))
			assume_any_printing(search);
}

static void search_compiled(struct search *search, const struct part *part)
{
	struct bytes code = part->unit.code;
	bool is_alone = search->part_count == 1;
	/*
	 * Code that does not show the kernel's name is compressed or encrypted, and would not show
	 * the name printf either.
	 */
	bool hides_names = is_alone && !bytes_contain(code, search->kernel);

	search->answer->program_may_print |= spirv_reaches_printf(code, NULL);
	if (spirv_reaches_printf(code, is_alone ? search->kernel : NULL) || hides_names ||
	    (part->unit.form == FORM_BINARY && part->has_printf_word))
		assume_any_printing(search);
}

static void search_parts(struct search *search)
{
	bool has_source_with_printf = false;

	for (size_t i = 0; i < search->part_count; i++) {
		const struct part *part = search->parts[i];

		search->answer->may_print_addresses |= bytes_contain(part->unit.code, "%p");
		if (part->unit.form == FORM_SOURCE)
			has_source_with_printf |= part->has_printf_word;
		else if (part->unit.form != FORM_BUILTIN)
			search_compiled(search, part);
	}
	search->answer->program_may_print |= has_source_with_printf;
	if (has_source_with_printf)
		search_sources(search);
}

const struct printf_usage *printf_usage_of(struct printf_cache *printf_cache, struct reader *reader,
					   const struct kernel *kernel, struct error *err)
{
	struct printf_usage *known = MAP_FIND(&printf_cache->kernels, kernel->id);

	if (known)
		return known;

	struct printf_usage answer = {0};
	struct search search = {printf_cache, reader, kernel->name, .answer = &answer, .err = err};

	if (gather_parts(&search, kernel) == 0) {
		search_parts(&search);
		known = MAP_GET(&printf_cache->kernels, kernel->id, struct printf_usage);
		*known = answer;
	}
	map_free(&search.visited);
	return known;
}

void printf_cache_free(struct printf_cache *printf_cache)
{
	for (struct part *part = map_first(&printf_cache->parts); part; part = map_next(part))
		json_decref(part->calls);
	map_free(&printf_cache->parts);
	map_free(&printf_cache->kernels);
}
