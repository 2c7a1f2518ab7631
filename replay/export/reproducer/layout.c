/* A reproducer's layout.h, which tells kit/compare.c the types in each memory object. */
#include <inttypes.h>

#include "lib/util/buffer.h"
#include "replay/export/reproducer/draft.h"

static const char *const kind_names[] = {
	[TYPE_BYTE] = "BYTE",	[TYPE_SIGNED] = "SIGNED",   [TYPE_UNSIGNED] = "UNSIGNED",
	[TYPE_FLOAT] = "FLOAT", [TYPE_POINTER] = "POINTER", [TYPE_VECTOR] = "VECTOR",
	[TYPE_ARRAY] = "ARRAY", [TYPE_STRUCT] = "STRUCT",
};

struct defined {
	const char *name, *definition;
};

struct layout {
	struct draft *draft;
	FILE *out;
	struct defined *types;
	size_t count;
};

static const char *define_type(struct layout *layout, const struct type *type);

static const char *members_text(struct layout *layout, const struct type *type)
{
	struct arena *arena = layout->draft->arena;
	struct buffer buffer;
	FILE *out = buffer_open(&buffer);

	for (const struct member *at = type->members; at < type->members + type->count; at++)
		fprintf(out, "\t\t{%s, %" PRIu64 ", &%s},\n", code_string(at->name, arena),
			at->offset, define_type(layout, at->type));
	return buffer_close(&buffer, arena).data;
}

static const char *definition_of(struct layout *layout, const struct type *type)
{
	struct draft *draft = layout->draft;
	const char *text = draft_text(draft, ".kind = %s, .size = %" PRIu64, kind_names[type->kind],
				      type->size);

	if (type->element)
		return draft_text(draft, "%s, .count = %" PRIu64 ", .element = &%s", text,
				  type->count, define_type(layout, type->element));
	if (type->kind == TYPE_STRUCT)
		return draft_text(draft,
				  "%s, .count = %" PRIu64
				  ",\n\t.members = (const struct member[]){\n%s\t}",
				  text, type->count, members_text(layout, type));
	if (type->bits < 8 * type->size)
		text = draft_text(draft, "%s, .shift = %u, .bits = %u", text, type->shift,
				  type->bits);
	return type->normalized ? draft_text(draft, "%s, .normalized = true", text) : text;
}

/* Returns the name of its variable. */
static const char *define_type(struct layout *layout, const struct type *type)
{
	struct draft *draft = layout->draft;
	const char *word = code_word(type->name, draft->arena);
	struct defined own = {draft_text(draft, "type_%s", word), definition_of(layout, type)};
	bool is_taken = false;

	for (size_t i = 0; i < layout->count; i++) {
		if (strcmp(layout->types[i].definition, own.definition) == 0)
			return layout->types[i].name;
		is_taken |= strcmp(layout->types[i].name, own.name) == 0;
	}
	if (is_taken)
		own.name = draft_text(draft, "type%zu_%s", layout->count, word);
	*APPEND(draft->arena, layout->types, layout->count) = own;
	fprintf(layout->out, "static const struct type %s = {%s};\n", own.name, own.definition);
	return own.name;
}

static void print_view(struct layout *layout, FILE *out, const struct subject *subject)
{
	struct draft *draft = layout->draft;
	const char *name = subject->name;

	if (subject->argument < 0)
		name = draft_text(draft, "(%s + %" PRIu64 ")", draft->names[subject->access],
				  subject->offset);
	else if (!*name)
		name = draft_text(draft, "arg%" PRId64, subject->argument);
	fprintf(out, "\t{.name = %s, .offset = %" PRIu64 ", .size = %" PRIu64 ", .type = &%s",
		code_string(name, draft->arena), subject->offset, subject->size,
		define_type(layout, subject->type));
	if (subject->origin == FROM_IMAGE_FORMAT)
		fprintf(out, ",\n\t .row_pitch = %" PRIu64 ", .height = %" PRIu64,
			subject->image.row_pitch, subject->image.height);
	fprintf(out, "%s%s},\n", subject->doubt ? ", .exact = true" : "",
		subject->takes_integers ? ", .has_integers = true" : "");
}

struct bytes draft_layout(struct draft *draft)
{
	const struct scene *scene = draft->scene;
	struct buffer text, views;
	struct layout layout = {draft, .out = buffer_open(&text)};

	fputs("/* The types as which each memory object is compared. */\n"
	      "#include \"support/compare.h\"\n\n",
	      layout.out);
	buffer_open(&views);
	for (size_t i = 0; !scene->pick->no_results && i < scene->job.block_count; i++) {
		fprintf(views.out, "\nstatic const struct view %s_views[] = {\n", draft->names[i]);
		for (size_t j = 0; j < scene->blocks[i].subject_count; j++)
			print_view(&layout, views.out, &scene->blocks[i].subjects[j]);
		fputs("\t{0},\n};\n", views.out);
	}
	fputs(buffer_close(&views, draft->arena).data, layout.out);
	return buffer_close(&text, draft->arena);
}
