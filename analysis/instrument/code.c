/* Opens a kernel's code, maps its offsets back to source lines, and executes rewritten versions. */
#include "analysis/instrument/code_private.h"

#include <assert.h>

#include "replay/runner/macro_probe.h"

static const char *preprocess(struct code *code, const struct macro_table *macros,
			      struct arena *arena)
{
	struct preprocess_request request = {
		.unit = &code->unit->unit,
		.texts = code->texts,
		.macros = macros,
		.predefined =
			probe_macro_values(code->runner, code->launch, code->setup, macros, arena),
	};

	if (!request.predefined)
		return "the device's compiler does not tell its macros";
	return preprocessed_make(&code->preprocessed, &request, arena);
}

/* Finds and parses the unit that defines the kernel. Returns why that failed, or NULL. */
static const char *parse_unit(struct code *code, const struct recipe *unit, struct arena *arena)
{
	const char *reason = "the capture does not have the kernel's source";

	for (size_t i = 0; reason && i < unit->object_count; i++)
		reason = parse_unit(code, unit->objects[i], arena);
	if (unit->form != FORM_SOURCE)
		return reason;
	code->unit = unit;
	code->texts = recipe_texts(unit, arena);

	CLEANUP(macros_free)
	struct macro_table macros = macros_collect(code->texts, &unit->flags, arena);
	reason = preprocess(code, &macros, arena);
	if (reason)
		return reason;
	return syntax_parse(&code->syntax, code->preprocessed.text, code->launch->kernel->name,
			    &code->setup->target->device, unit->flags, arena);
}

static struct fp_rules rules_of(const struct device *device, const char *compiled,
				const char *linked)
{
	SCOPED_ARENA(arena);

	return fp_rules_for(device, must(arena_printf(&arena, "%s %s", compiled, linked)));
}

const struct code *code_open(struct runner *runner, struct prepared_launch *launch,
			     const struct setup *setup, bool has_program_variables,
			     const char **reason, struct arena *arena)
{
	const struct recipe *recipe = runner_recipe(runner, launch, setup);
	struct code *code = must(arena_alloc(arena, 1, sizeof *code));

	*reason = "the device is not on this machine";
	if (!recipe)
		return NULL;
	*code = (struct code){runner, launch, setup,
			      .has_program_variables = has_program_variables};
	*reason = recipe->reason ? recipe->reason : parse_unit(code, recipe, arena);
	if (*reason)
		return NULL;
	code->rules = rules_of(&setup->target->device, code->unit->options, recipe->options);
	code->recorded_rules =
		rules_of(launch->recorded, code->unit->recorded_options, recipe->recorded_options);
	code_find_sites(code, arena);
	return code;
}

const struct code *code_spliced(const struct code *code, struct splices *edits, struct arena *arena)
{
	struct code *changed = must(arena_copy(arena, code, sizeof *code));
	struct program_text *text = must(arena_alloc(arena, 1, sizeof *text));
	struct piece *piece = must(arena_alloc(arena, 1, sizeof *piece));
	size_t start = code->preprocessed.pieces->begin;

	text->bytes =
		splices_apply(edits, code->preprocessed.text, 0, code->preprocessed.text.size);
	*piece = (struct piece){{text, start, text->bytes.size}, false, start, text->bytes.size};
	changed->preprocessed = (struct preprocessed){text->bytes, piece, .piece_count = 1};
	changed->sites = NULL;
	changed->site_count = 0;
	if (syntax_parse(&changed->syntax, text->bytes, code->launch->kernel->name,
			 &code->setup->target->device, code->unit->flags, arena))
		return NULL;
	code_find_sites(changed, arena);
	return changed;
}

bool code_is_fully_parsed(const struct code *code)
{
	return !code->syntax.error &&
	       runner_recipe(code->runner, code->launch, code->setup) == code->unit;
}

const struct syntax *code_syntax(const struct code *code)
{
	return &code->syntax;
}

struct token declared_name(const struct syntax *syntax, size_t begin, size_t end)
{
	struct scanner scanner = syntax_scan(syntax, begin, end);
	struct token name = token_of("");
	long depth = 0;

	for (struct token token; (token = scan_nonblank(&scanner)).kind;) {
		depth += nesting_change(token, "[", "]");
		if (!depth && token.kind == TOKEN_NAME)
			name = token;
	}
	return name;
}

static struct source_location location_in_expansion(const struct code *code,
						    const struct piece *piece, size_t offset,
						    struct arena *arena)
{
	const struct token_marker *marker = preprocessed_marker_from(&code->preprocessed, offset);
	struct span use = piece->source;

	if (marker && !marker->macro.length)
		return source_location_at(marker->source.text, marker->source.begin, arena);

	struct source_location location = source_location_at(use.text, use.begin, arena);
	const char *start = use.text->bytes.data;
	struct token macro =
		peek_nonblank((struct scanner){start + use.begin, start + use.end, false});
	if (marker) {
		struct source_location definition =
			source_location_at(marker->source.text, marker->source.begin, arena);

		location.definition = must(arena_copy(arena, &definition, sizeof definition));
		macro = marker->macro;
	}
	location.macro = must(arena_copy(arena, macro.text, macro.length));
	return location;
}

struct source_location code_location(const struct code *code, size_t offset, struct arena *arena)
{
	const struct piece *piece = preprocessed_piece_at(&code->preprocessed, offset);
	struct span source = piece->source;
	struct source_location location =
		piece->is_expanded
			? location_in_expansion(code, piece, offset, arena)
			: source_location_at(source.text,
					     MIN(source.begin + offset - piece->begin, source.end),
					     arena);

	for (size_t i = 0; i < code->syntax.function_count; i++)
		if (code->syntax.functions[i].begin <= offset)
			location.function = code->syntax.functions[i].name;
	return location;
}

struct source_location code_node_location(const struct code *code, const struct syntax_node *node,
					  struct arena *arena)
{
	struct token word = node_token(&code->syntax, node);

	return code_location(
		code, word.kind ? syntax_offset(&code->syntax, word.text) : node->begin, arena);
}

/*
 * The preprocessed text already contains the files of -include, and the added code may cause
 * warnings.
 */
static const char *dropped_flags(const struct code *code, const char *more, struct arena *arena)
{
	const char *dropped = must(arena_printf(arena, "-Werror %s", more ? more : ""));

	for (size_t i = 0; i < code->unit->flags.count; i++)
		if (strcmp(code->unit->flags.items[i].name, "-include") == 0)
			dropped = must(arena_printf(arena, "%s %s", dropped,
						    code->unit->flags.items[i].text));
	return dropped;
}

struct execution code_execute(const struct code *code,
			      const struct instrumented_kernel *instrumented, struct arena *arena)
{
	struct variation variation = {
		.dropped_flags = dropped_flags(code, instrumented->dropped_flags, arena),
		.texts = {&(struct program_text){code->unit->used->id, .bytes = instrumented->text},
			  1},
		.inputs = instrumented->inputs,
		.arguments = instrumented->arguments,
		.extras = &instrumented->buffer,
		.extra_count = 1,
		.is_isolated = code->has_program_variables,
		.limit_ns = instrumented->limit_ns,
	};

	return runner_execute(code->runner, code->launch, code->setup, &variation, arena);
}

struct execution code_execute_plain(const struct code *code, struct arena *arena)
{
	return runner_execute(code->runner, code->launch, code->setup,
			      &(struct variation){.is_isolated = code->has_program_variables},
			      arena);
}

const void *code_buffer(const struct code *code, const struct execution *result)
{
	assert(result->outputs);
	return result->outputs[code->launch->command.access_count].data;
}
