#include "analysis/instrument/code_private.h"

#include <ctype.h>

static const char *flatten(struct code *code, const struct macros *macros, struct arena *arena)
{
	struct flat_request request = {
		.device = &code->setup->target->device,
		.recipe = code->unit,
		.texts = code->texts,
		.macros = macros,
		.predefined =
			macros_predefined(macros, code->lab, code->specimen, code->setup, arena),
	};

	if (!request.predefined)
		return "the device's compiler does not tell its macros";
	return flat_make(&code->flat, &request, arena);
}

static const char *read_unit(struct code *code, const struct recipe *unit, struct arena *arena)
{
	const char *obstacle = "the capture does not have the kernel's source";

	for (size_t i = 0; obstacle && i < unit->object_count; i++)
		obstacle = read_unit(code, unit->objects[i], arena);
	if (unit->form != FORM_SOURCE)
		return obstacle;
	code->unit = unit;
	code->texts = recipe_texts(unit, arena);

	CLEANUP(macros_free)
	struct macros macros = macros_collect(code->texts, &unit->flags, arena);
	obstacle = flatten(code, &macros, arena);
	if (obstacle)
		return obstacle;
	return syntax_parse(&code->syntax, code->flat.text, code->specimen->kernel->name,
			    &code->setup->target->device, unit->flags, arena);
}

static struct rules rules_of(const struct device *device, const char *compiled, const char *linked)
{
	SCOPED_ARENA(arena);

	return rules_for(device, must(arena_printf(&arena, "%s %s", compiled, linked)));
}

const struct code *code_open(struct lab *lab, struct specimen *specimen, const struct setup *setup,
			     bool has_state, const char **obstacle, struct arena *arena)
{
	const struct recipe *recipe = lab_recipe(lab, specimen, setup);
	struct code *code = must(arena_alloc(arena, 1, sizeof *code));

	*obstacle = "the device is not on this machine";
	if (!recipe)
		return NULL;
	*code = (struct code){lab, specimen, setup, .has_state = has_state};
	*obstacle = recipe->obstacle ? recipe->obstacle : read_unit(code, recipe, arena);
	if (*obstacle)
		return NULL;
	code->rules = rules_of(&setup->target->device, code->unit->options, recipe->options);
	code->recorded_rules = rules_of(specimen->recorded, code->unit->recorded_options,
					recipe->recorded_options);
	code_find_sites(code, arena);
	return code;
}

bool code_is_known_whole(const struct code *code)
{
	return !code->syntax.error &&
	       lab_recipe(code->lab, code->specimen, code->setup) == code->unit;
}

bool code_may_call(const struct code *code, const char *part)
{
	const struct syntax *syntax = &code->syntax;

	if (!code_is_known_whole(code))
		return true;
	for (size_t i = 0; i < syntax->node_count; i++) {
		const struct node *node = syntax->nodes[i];

		if (node->kind == CXCursor_AsmStmt)
			return true;
		if (node->kind != CXCursor_CallExpr)
			continue;

		struct token name = node_word(syntax, node);
		if (token_contains(name, part) && !syntax_routine_named(syntax, name))
			return true;
	}
	return false;
}

static struct place place_in(const struct text *text, size_t offset, struct arena *arena)
{
	const char *start = text->bytes.data, *end = start + text->bytes.size, *line = start;
	struct place place = {.file = text->name, .line = 1};

	for (const char *at = start; at < start + offset; at++)
		if (*at == '\n') {
			place.line++;
			line = at + 1;
		}

	const char *stop = memchr(line, '\n', (size_t)(end - line));
	for (stop = stop ? stop : end; stop > line && isspace((unsigned char)stop[-1]);)
		stop--;
	while (line < stop && isspace((unsigned char)*line))
		line++;
	place.text = must(arena_copy(arena, line, (size_t)(stop - line)));
	return place;
}

static struct place place_in_expansion(const struct code *code, const struct piece *piece,
				       size_t offset, struct arena *arena)
{
	const struct landmark *landmark = flat_landmark_from(&code->flat, offset);
	struct span use = piece->source;

	if (landmark && !landmark->macro.length)
		return place_in(landmark->source.text, landmark->source.begin, arena);

	struct place place = place_in(use.text, use.begin, arena);
	const char *start = use.text->bytes.data;
	struct token macro = peek_word((struct scanner){start + use.begin, start + use.end, false});
	if (landmark) {
		struct place definition =
			place_in(landmark->source.text, landmark->source.begin, arena);

		place.definition = must(arena_copy(arena, &definition, sizeof definition));
		macro = landmark->macro;
	}
	place.macro = must(arena_copy(arena, macro.text, macro.length));
	return place;
}

struct place code_place(const struct code *code, size_t offset, struct arena *arena)
{
	const struct piece *piece = flat_piece_at(&code->flat, offset);
	struct span source = piece->source;
	struct place place =
		piece->is_expanded
			? place_in_expansion(code, piece, offset, arena)
			: place_in(source.text,
				   MIN(source.begin + offset - piece->begin, source.end), arena);

	for (size_t i = 0; i < code->syntax.routine_count; i++)
		if (code->syntax.routines[i].begin <= offset)
			place.function = code->syntax.routines[i].name;
	return place;
}

struct place code_place_of(const struct code *code, const struct node *node, struct arena *arena)
{
	struct token word = node_word(&code->syntax, node);

	return code_place(code, word.kind ? syntax_offset(&code->syntax, word.text) : node->begin,
			  arena);
}

/* The flat text has read the files of -include, and our code is not free of warnings. */
static const char *dropped_flags(const struct code *code, const char *more, struct arena *arena)
{
	const char *dropped = must(arena_printf(arena, "-Werror %s", more ? more : ""));

	for (size_t i = 0; i < code->unit->flags.count; i++)
		if (strcmp(code->unit->flags.items[i].name, "-include") == 0)
			dropped = must(arena_printf(arena, "%s %s", dropped,
						    code->unit->flags.items[i].text));
	return dropped;
}

struct lab_result code_run(const struct code *code, const struct code_trial *trial,
			   struct arena *arena)
{
	struct variation variation = {
		.dropped_flags = dropped_flags(code, trial->dropped_flags, arena),
		.texts = {&(struct text){code->unit->used->id, .bytes = trial->text}, 1},
		.arguments = trial->arguments,
		.extras = &trial->buffer,
		.extra_count = 1,
		.is_isolated = code->has_state,
		.limit_ns = trial->limit_ns,
	};

	return lab_run(code->lab, code->specimen, code->setup, &variation, arena);
}

struct lab_result code_run_plain(const struct code *code, struct arena *arena)
{
	return lab_run(code->lab, code->specimen, code->setup,
		       &(struct variation){.is_isolated = code->has_state}, arena);
}

const void *code_buffer(const struct code *code, const struct lab_result *result)
{
	return result->outputs[code->specimen->command.access_count].data;
}
