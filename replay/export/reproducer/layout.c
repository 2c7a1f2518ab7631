/* A reproducer's layout.h, which tells kit/compare.c the types in each memory object. */
#include <inttypes.h>

#include "lib/util/text_buffer.h"
#include "replay/export/reproducer/generator.h"

static const char *const kind_names[] = {
	[TYPE_BYTE] = "BYTE",	[TYPE_SIGNED] = "SIGNED",   [TYPE_UNSIGNED] = "UNSIGNED",
	[TYPE_FLOAT] = "FLOAT", [TYPE_POINTER] = "POINTER", [TYPE_VECTOR] = "VECTOR",
	[TYPE_ARRAY] = "ARRAY", [TYPE_STRUCT] = "STRUCT",
};

struct type_definition {
	const char *name, *definition;
};

struct layout_header {
	struct generator *gen;
	FILE *out;
	struct type_definition *types;
	size_t count;
};

static const char *define_type(struct layout_header *layout, const struct type *type);

static const char *members_text(struct layout_header *layout, const struct type *type)
{
	struct arena *arena = layout->gen->arena;
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	for (const struct type_member *at = type->members; at < type->members + type->count; at++)
		fprintf(out, "\t\t{%s, %" PRIu64 ", &%s},\n", escape_string(at->name, arena),
			at->offset, define_type(layout, at->type));
	return text_buffer_close(&buffer, arena).data;
}

static const char *definition_of(struct layout_header *layout, const struct type *type)
{
	struct generator *gen = layout->gen;
	const char *text =
		gen_text(gen, ".kind = %s, .size = %" PRIu64, kind_names[type->kind], type->size);

	if (type->element)
		return gen_text(gen, "%s, .count = %" PRIu64 ", .element = &%s", text, type->count,
				define_type(layout, type->element));
	if (type->kind == TYPE_STRUCT)
		return gen_text(gen,
				"%s, .count = %" PRIu64
				",\n\t.members = (const struct struct_member[]){\n%s\t}",
				text, type->count, members_text(layout, type));
	if (type->bits < 8 * type->size)
		text = gen_text(gen, "%s, .shift = %u, .bits = %u", text, type->shift, type->bits);
	return type->normalized ? gen_text(gen, "%s, .normalized = true", text) : text;
}

/* Defines the type in layout.h, unless an equal one is there. Returns its variable's name. */
static const char *define_type(struct layout_header *layout, const struct type *type)
{
	struct generator *gen = layout->gen;
	const char *word = escape_word(type->name, gen->arena);
	struct type_definition own = {gen_text(gen, "type_%s", word), definition_of(layout, type)};
	bool is_taken = false;

	for (size_t i = 0; i < layout->count; i++) {
		if (strcmp(layout->types[i].definition, own.definition) == 0)
			return layout->types[i].name;
		is_taken |= strcmp(layout->types[i].name, own.name) == 0;
	}
	if (is_taken)
		own.name = gen_text(gen, "type%zu_%s", layout->count, word);
	*APPEND(gen->arena, layout->types, layout->count) = own;
	fprintf(layout->out, "static const struct value_type %s = {%s};\n", own.name,
		own.definition);
	return own.name;
}

static void print_typed_range(struct layout_header *layout, FILE *out,
			      const struct typed_arg *typed_arg)
{
	struct generator *gen = layout->gen;
	const char *name = typed_arg->name;

	if (typed_arg->argument < 0)
		name = gen_text(gen, "(%s + %" PRIu64 ")", gen->names[typed_arg->access],
				typed_arg->offset);
	else if (!*name)
		name = gen_text(gen, "arg%" PRId64, typed_arg->argument);
	fprintf(out, "\t{.name = %s, .offset = %" PRIu64 ", .size = %" PRIu64 ", .type = &%s",
		escape_string(name, gen->arena), typed_arg->offset, typed_arg->size,
		define_type(layout, typed_arg->type));
	if (typed_arg->origin == FROM_IMAGE_FORMAT)
		fprintf(out, ",\n\t .row_pitch = %" PRIu64 ", .height = %" PRIu64,
			typed_arg->image.row_pitch, typed_arg->image.height);
	if (typed_arg->may_be_copied && !typed_arg->takes_integers)
		fputs(", .may_be_copied = true", out);
	fprintf(out, "%s%s},\n", typed_arg->doubt ? ", .exact = true" : "",
		typed_arg->takes_integers ? ", .has_integers = true" : "");
}

struct bytes gen_layout(struct generator *gen)
{
	const struct repro_spec *spec = gen->spec;
	struct text_buffer text, views;
	struct layout_header layout = {gen, .out = text_buffer_open(&text)};

	fputs("/* The types as which each memory object is compared. */\n"
	      "#include \"support/compare.h\"\n\n",
	      layout.out);
	text_buffer_open(&views);
	for (size_t i = 0; !spec->selected->no_results_reason && i < spec->job.block_count; i++) {
		fprintf(views.out, "\nstatic const struct typed_range %s_views[] = {\n",
			gen->names[i]);
		for (size_t j = 0; j < spec->blocks[i].typed_arg_count; j++)
			print_typed_range(&layout, views.out, &spec->blocks[i].typed_args[j]);
		fputs("\t{0},\n};\n", views.out);
	}
	fputs(text_buffer_close(&views, gen->arena).data, layout.out);
	return text_buffer_close(&text, gen->arena);
}
