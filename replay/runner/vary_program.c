/* Applies a variation's flags, texts and preamble to a recipe, and makes the recipes of probes. */
#include "replay/runner/runner_private.h"

static bool has_text(const struct build_input *input)
{
	return input->role == INPUT_FILE || input->role == INPUT_HEADER;
}

static void add_text(struct program_texts *texts, struct program_text text, struct arena *arena)
{
	if (program_texts_find(texts, text.build, text.name))
		return;
	*APPEND(arena, texts->items, texts->count) = text;
}

static void collect_texts(const struct recipe *recipe, struct program_texts *texts,
			  struct arena *arena)
{
	const struct build *build = recipe->used;

	for (size_t i = 0; i < recipe->object_count; i++)
		collect_texts(recipe->objects[i], texts, arena);
	if (recipe->form != FORM_SOURCE)
		return;
	add_text(texts, (struct program_text){build->id, .bytes = recipe->code}, arena);
	for (size_t i = 0; i < build->input_count; i++)
		if (has_text(&build->inputs[i]))
			add_text(texts,
				 (struct program_text){build->id, build->inputs[i].name,
						       .bytes = build->inputs[i].data},
				 arena);
}

struct program_texts recipe_texts(const struct recipe *recipe, struct arena *arena)
{
	struct program_texts texts = {0};

	collect_texts(recipe, &texts, arena);
	return texts;
}

/* Returns whether the bytes have changed. */
static bool replace_text(struct bytes *bytes, uint64_t build, const char *name,
			 const struct program_texts *texts)
{
	const struct program_text *text = program_texts_find(texts, build, name);

	if (!text || bytes_equal(text->bytes, *bytes))
		return false;
	*bytes = text->bytes;
	return true;
}

static void replace_headers(struct recipe *recipe, const struct program_texts *texts,
			    struct arena *arena)
{
	struct build *build = must(arena_copy(arena, recipe->used, sizeof *build));
	bool any = false;
	struct error err;

	if (!build->input_count)
		return;
	build->inputs =
		must(arena_copy(arena, build->inputs, build->input_count * sizeof *build->inputs));
	for (size_t i = 0; i < build->input_count; i++)
		if (has_text(&build->inputs[i]))
			any |= replace_text(&build->inputs[i].data, build->id,
					    build->inputs[i].name, texts);
	if (!any)
		return;
	recipe->used = build;
	if (include_tree_unpack(&recipe->include_tree, build, arena, &err) < 0)
		recipe->reason = must(arena_strdup(arena, err.text));
}

/* A byte order mark is dropped, since it is valid only at the very start of a source. */
static struct bytes surround(const char *before, struct bytes code, const char *after,
			     struct arena *arena)
{
	static const char order_mark[] = "\xef\xbb\xbf";
	const char *start = code.size ? code.data : "";
	size_t skipped = code.size >= 3 && memcmp(start, order_mark, 3) == 0 ? 3 : 0;
	const char *text = must(arena_printf(arena, "%s%s%.*s\n%s", before ? before : "",
					     before ? "\n#line 1\n" : "",
					     (int)(code.size - skipped), start + skipped, after));

	return (struct bytes){text, strlen(text)};
}

static struct flags vary_flags(const struct recipe *recipe, const struct variation *variation,
			       struct arena *arena)
{
	struct side change = {0};

	must_succeed(flags_parse(&change.dropped, variation->dropped_flags, arena) &&
		     flags_parse(&change.added, variation->added_flags, arena));
	return side_flags(&change, &recipe->name.target->device, recipe->step, recipe->flags,
			  arena);
}

static const char *why_not_varied(const struct recipe *recipe, const struct variation *variation)
{
	bool changes_text = variation->preamble || variation->texts.count;

	if (recipe->form == FORM_SOURCE || recipe->form == FORM_LINKED)
		return NULL;
	if (changes_text ||
	    (recipe->form != FORM_IL && (variation->added_flags || variation->dropped_flags)))
		return "the capture does not have the program's source";
	return NULL;
}

static struct recipe *varied_copy(const struct recipe *recipe, const struct variation *variation,
				  struct arena *arena)
{
	struct recipe *varied = must(arena_copy(arena, recipe, sizeof *recipe));

	if (!varied->reason)
		varied->reason = why_not_varied(recipe, variation);
	if (varied->reason)
		return varied;
	varied->objects = must(arena_alloc(arena, recipe->object_count, sizeof(struct recipe *)));
	for (size_t i = 0; i < recipe->object_count; i++) {
		varied->objects[i] = varied_copy(recipe->objects[i], variation, arena);
		if (!varied->reason)
			varied->reason = varied->objects[i]->reason;
	}
	if (recipe->form == FORM_SOURCE) {
		replace_text(&varied->code, recipe->used->id, NULL, &variation->texts);
		replace_headers(varied, &variation->texts, arena);
		if (variation->preamble)
			varied->code = surround(variation->preamble, varied->code, "", arena);
	}
	varied->flags = vary_flags(recipe, variation, arena);
	recipe_seal(varied, arena);
	return varied;
}

const struct recipe *recipe_vary(const struct recipe *recipe, const struct variation *variation,
				 struct arena *arena)
{
	if (variation->dropped_flags || variation->added_flags || variation->texts.count ||
	    variation->preamble)
		return varied_copy(recipe, variation, arena);
	return recipe;
}

/* The recipe itself or, of a linked program, the first object that has source. */
static const struct recipe *first_source(const struct recipe *recipe)
{
	for (size_t i = 0; i < recipe->object_count; i++) {
		const struct recipe *found = first_source(recipe->objects[i]);

		if (found)
			return found;
	}
	return recipe->form == FORM_SOURCE ? recipe : NULL;
}

struct recipe *recipe_for_probe(const struct recipe *varied, const char *preamble,
				const struct probe *probe, struct arena *arena)
{
	const struct recipe *model = first_source(varied);
	struct recipe *recipe = must(arena_copy(arena, model ? model : varied, sizeof *recipe));
	struct flags flags = {0};

	if (!model && !recipe->reason)
		recipe->reason = "the capture does not have the program's source";
	if (recipe->reason)
		return recipe;
	if (probe->is_appended) {
		recipe->step = STEP_BUILD;
		recipe->code = surround(NULL, recipe->code, probe->source, arena);
		recipe_seal(recipe, arena);
		return recipe;
	}

	/* Without the program's macros and paths, one build of the probe serves all programs. */
	for (size_t i = 0; i < model->flags.count; i++)
		if (!model->flags.items[i].value)
			must_succeed(flags_append(&flags, model->flags.items[i], arena));
	return recipe_from_source(model->name.target,
				  surround(preamble, (struct bytes){0}, probe->source, arena),
				  flags, arena);
}
