/*
 * Cuts the sources into definitions, and follows names from the kernel's. This reads both branches
 * of an #if and knows no scopes, so it errs towards finding a marker.
 */
#include "analysis/nonfinite/markers.h"

#include "lib/clc/lexer.h"
#include "lib/program/build_source.h"
#include "lib/util/map.h"
#include "lib/util/util.h"

/* The text after a name, up to the end of what it defines. */
struct definition {
	struct scanner text;
	struct definition *next;
};

/* A name loses its definitions when it is followed, so that each is searched once. */
struct defined_name {
	struct definition *definitions;
};

struct marker_search {
	struct map names;
	struct definition *pending;
	struct markers found;
};

static struct definition *define(struct marker_search *search, struct token name, const char *end)
{
	struct defined_name *entry = map_get(&search->names, name.text, name.length, sizeof *entry);
	struct definition definition = {{name.text + name.length, end, false}, entry->definitions};

	entry->definitions = must(arena_copy(&search->names.arena, &definition, sizeof definition));
	return entry->definitions;
}

static void define_macro(struct marker_search *search, struct token directive)
{
	struct scanner scanner = scanner_of_directive(directive);

	if (token_is(scan_nonblank(&scanner), "define"))
		define(search, scan_nonblank(&scanner), scanner.end);
}

static void define_all(struct marker_search *search, struct bytes text)
{
	SCOPED_ARENA(arena);
	struct scanner scanner = scanner_of_file(text);
	struct definition **open = NULL;
	size_t open_count = 0;
	long depth = 0;

	for (struct token token; (token = scan_nonblank(&scanner)).kind;) {
		if (token.kind == TOKEN_DIRECTIVE)
			define_macro(search, token);
		else if (token_is_among(token, "( {"))
			depth++;
		else if (token_is_among(token, ") }") && depth)
			depth--;
		else if (!depth && token.kind == TOKEN_NAME && !token_is(token, "__attribute__") &&
			 token_is_among(peek_nonblank(scanner), "( = ["))
			*APPEND(&arena, open, open_count) = define(search, token, scanner.end);
		if (depth || !token_is_among(token, "; }"))
			continue;
		for (size_t i = 0; i < open_count; i++)
			open[i]->text.end = scanner.at;
		open = NULL;
		open_count = 0;
	}
}

static bool is_zero(struct token literal)
{
	for (size_t i = 0; i < literal.length; i++)
		if (!strchr("0.fFhH", literal.text[i]))
			return false;
	return literal.kind == TOKEN_LITERAL;
}

static bool spells_bits(struct token literal, const char *const *patterns, size_t count)
{
	for (size_t i = 0; literal.kind == TOKEN_LITERAL && i < count; i++)
		if (literal.length >= strlen(patterns[i]) &&
		    strncasecmp(literal.text, patterns[i], strlen(patterns[i])) == 0)
			return true;
	return false;
}

/* The scanner is just past the token. */
static void note_marker(struct markers *found, struct token token, struct scanner ahead)
{
	static const char *const infinities[] = {"0x7f800000", "0xff800000", "0x7ff00000",
						 "0xfff00000", "0x7c00",     "0xfc00"};
	static const char *const nans[] = {"0x7fc0", "0xffc0", "0x7ff8", "0xfff8", "0x7e00"};
	bool may_be_either = token_is(token, "/") && is_zero(peek_nonblank(ahead));

	if (token_is_among(token, "as_float as_double as_half")) {
		scan_nonblank(&ahead);

		struct token operand = scan_nonblank(&ahead);
		may_be_either = operand.kind == TOKEN_LITERAL || token_is_among(operand, "- ~");
	}
	if (may_be_either || token_is_among(token, "INFINITY HUGE_VAL HUGE_VALF") ||
	    token_begins_with(token, "__builtin_inf") ||
	    token_begins_with(token, "__builtin_huge_val") ||
	    spells_bits(token, infinities, COUNT_OF(infinities)))
		found->has_infinity = true;
	if (may_be_either || token_is_among(token, "NAN nan") ||
	    token_begins_with(token, "__builtin_nan") || spells_bits(token, nans, COUNT_OF(nans)))
		found->has_nan = true;
}

/* Returns whether the sources define the name. */
static bool follow(struct marker_search *search, struct token name)
{
	struct defined_name *entry = map_find(&search->names, name.text, name.length);

	if (!entry)
		return false;
	while (entry->definitions) {
		struct definition *definition = entry->definitions;

		entry->definitions = definition->next;
		definition->next = search->pending;
		search->pending = definition;
	}
	return true;
}

static void search_text(struct marker_search *search, struct scanner scanner)
{
	for (struct token token; (token = scan_nonblank(&scanner)).kind;) {
		note_marker(&search->found, token, scanner);
		if (token.kind == TOKEN_NAME)
			follow(search, token);
	}
}

struct markers markers_of_kernel(const struct build *build, const char *kernel)
{
	struct marker_search search = {0};
	const char *options = build->requested ? build->requested : "";

	if (build->form != FORM_SOURCE)
		return (struct markers){true, true};
	define_all(&search, build_source(build));
	for (size_t i = 0; i < build->input_count; i++)
		if (build->inputs[i].role == INPUT_FILE || build->inputs[i].role == INPUT_HEADER)
			define_all(&search, build->inputs[i].data);
	search_text(&search, scanner_of_file((struct bytes){options, strlen(options)}));
	/* A macro may put the kernel's name together. */
	if (!follow(&search, token_of(kernel)))
		search_text(&search, scanner_of_file(build_source(build)));
	while (search.pending) {
		struct definition *definition = search.pending;

		search.pending = definition->next;
		search_text(&search, definition->text);
	}
	map_free(&search.names);
	return search.found;
}
