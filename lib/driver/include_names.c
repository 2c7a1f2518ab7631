/* Expands macros by a search of bounded depth over all their definitions. */
#include "lib/driver/include_names.h"

#include <stdbool.h>
#include <string.h>

#define IDENTIFIER "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
#define BLANK " \t\r\n"
#define MAX_SUBSTITUTIONS 2000
#define MAX_DEPTH 48
#define MAX_TEXT_SIZE 8192

struct expansion {
	const struct include_macros *macros;
	void (*found)(void *context, const char *name);
	void *context;
	unsigned substitutions;
	struct arena arena;
};

struct span {
	const char *start;
	size_t length;
};

void include_macros_add(struct include_macros *macros, const char *definition, struct arena *arena)
{
	struct macro_definition macro = {.name = definition,
					 .name_length = strspn(definition, IDENTIFIER)};
	const char *at = definition + macro.name_length;

	if (*at == '(') {
		macro.parameters = at;
		at += strcspn(at, ")");
		if (*at)
			at++;
	}
	if (*at == '=')
		at++;
	macro.body = at + strspn(at, BLANK);

	struct macro_definition *items =
		arena_grow(arena, macros->items, macros->count, sizeof macro);
	if (items) {
		items[macros->count++] = macro;
		macros->items = items;
	}
}

/* Item `index` of the parenthesised list at `open`. Sets *end past the closing parenthesis. */
static struct span list_item(const char *open, size_t index, const char **end)
{
	struct span item = {0};
	const char *at = open, *start = open + 1;

	for (int depth = 0; *at; at++) {
		if (*at == '(')
			depth++;
		else if (*at == ')')
			depth--;
		if (depth == 0 || (depth == 1 && *at == ',')) {
			start += strspn(start, BLANK);
			if (index-- == 0)
				item = (struct span){start, (size_t)(at - start)};
			start = at + 1;
		}
		if (depth == 0)
			break;
	}
	*end = *at ? at + 1 : at;
	return item;
}

/* The argument that replaces `word` if `word` is a parameter of the macro; else `word` itself. */
static struct span argument_for(const struct macro_definition *macro, struct span word,
				const char *arguments)
{
	const char *end;
	struct span parameter;

	for (size_t i = 0; (parameter = list_item(macro->parameters, i, &end)).start; i++)
		if (strspn(parameter.start, IDENTIFIER) == word.length &&
		    memcmp(parameter.start, word.start, word.length) == 0)
			return list_item(arguments, i, &end);
	return word;
}

/* A macro's body with its arguments put in, up to its first comment. NULL if that is too long. */
static const char *body_with_arguments(const struct macro_definition *macro, const char *arguments,
				       struct arena *arena)
{
	char *text = arena_alloc(arena, MAX_TEXT_SIZE + 1, 1);
	size_t used = 0;

	for (const char *at = macro->body; text && *at;) {
		struct span word = {at, MAX(strspn(at, IDENTIFIER), 1)};

		if (at[0] == '/' && (at[1] == '*' || at[1] == '/') &&
		    (at == macro->body || strchr(BLANK "\">", at[-1])))
			break;
		at += word.length;
		if (macro->parameters)
			word = argument_for(macro, word, arguments);
		if (used + word.length > MAX_TEXT_SIZE)
			return NULL;
		if (word.length)
			memcpy(text + used, word.start, word.length);
		used += word.length;
	}
	return text;
}

/* Reports `text` as a name, without quotes and without what # and ## would have consumed. */
static void report_name(struct expansion *expansion, const char *text)
{
	char *name = arena_strdup(&expansion->arena, text), *end = name;
	bool quoted = false;

	for (; name && *text; text++) {
		if (*text == '"')
			quoted = !quoted;
		if (!strchr(quoted ? "\"\\" : BLANK "\"\\#<>", *text))
			*end++ = *text;
	}
	if (end == name)
		return;
	*end = '\0';
	expansion->found(expansion->context, name);
}

static void expand(struct expansion *expansion, const char *text, size_t from, unsigned depth);

static void substitute(struct expansion *expansion, const char *text, struct span word,
		       unsigned depth)
{
	for (size_t i = 0; i < expansion->macros->count; i++) {
		const struct macro_definition *macro = &expansion->macros->items[i];
		const char *rest = word.start + word.length, *open = rest + strspn(rest, BLANK);
		size_t at = (size_t)(word.start - text);

		if (macro->name_length != word.length ||
		    memcmp(macro->name, word.start, word.length) != 0 ||
		    (macro->parameters && *open != '('))
			continue;
		if (++expansion->substitutions > MAX_SUBSTITUTIONS)
			return;
		if (macro->parameters)
			list_item(open, 0, &rest);

		SCOPED_ARENA(scratch);
		const char *body = body_with_arguments(macro, open, &scratch);
		const char *next =
			body ? arena_printf(&scratch, "%.*s%s%s", (int)at, text, body, rest) : NULL;
		if (next && strlen(next) <= MAX_TEXT_SIZE)
			expand(expansion, next, at, depth + 1);
	}
}

/* Tries each identifier from offset `from` on as every macro of that name, and also as itself. */
static void expand(struct expansion *expansion, const char *text, size_t from, unsigned depth)
{
	for (const char *at = text + from; *at && depth < MAX_DEPTH;) {
		size_t length = strspn(at, IDENTIFIER);

		if (length)
			substitute(expansion, text, (struct span){at, length}, depth);
		at += MAX(length, 1);
	}
	if (!strchr(text, '('))
		report_name(expansion, text);
}

void include_names(const struct include_macros *macros, const char *operand,
		   void (*found)(void *context, const char *name), void *context)
{
	struct expansion expansion = {.macros = macros, .found = found, .context = context};
	const char *text;

	if (operand[0] == '"' || operand[0] == '<') {
		text = arena_copy(&expansion.arena, operand + 1,
				  strcspn(operand + 1, operand[0] == '"' ? "\"" : ">"));
		if (text)
			found(context, text);
	} else {
		text = body_with_arguments(&(struct macro_definition){.body = operand}, NULL,
					   &expansion.arena);
		if (text)
			expand(&expansion, text, 0, 0);
	}
	arena_free(&expansion.arena);
}
