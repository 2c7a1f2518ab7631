#include "shim/objects/pointer_use.h"

#include <ctype.h>

#define POINTERS_REMEMBERED 128

struct lexer {
	const char *at, *end;
	/* A line break came before the last token. */
	bool starts_line;
};

static bool is_name_character(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

static bool skip_prefix(struct lexer *lexer, const char *prefix)
{
	size_t length = strlen(prefix);
	bool matches = (size_t)(lexer->end - lexer->at) >= length &&
		       memcmp(lexer->at, prefix, length) == 0;

	lexer->at += matches ? length : 0;
	return matches;
}

static void skip_to(struct lexer *lexer, const char *text)
{
	const char *found = memmem(lexer->at, (size_t)(lexer->end - lexer->at), text, strlen(text));

	lexer->at = found ? found : lexer->end;
}

static void skip_blanks_and_comments(struct lexer *lexer)
{
	while (lexer->at < lexer->end) {
		if (skip_prefix(lexer, "//")) {
			skip_to(lexer, "\n");
		} else if (skip_prefix(lexer, "/*")) {
			skip_to(lexer, "*/");
			skip_prefix(lexer, "*/");
		} else if (isspace((unsigned char)*lexer->at)) {
			lexer->starts_line |= *lexer->at++ == '\n';
		} else if (!skip_prefix(lexer, "\\\n")) {
			return;
		}
	}
}

/* A name, a number or one other character; empty at the end of the text. */
static struct bytes next_token(struct lexer *lexer)
{
	lexer->starts_line = false;
	skip_blanks_and_comments(lexer);

	const char *start = lexer->at;
	while (lexer->at < lexer->end && is_name_character(*lexer->at))
		lexer->at++;
	lexer->at += lexer->at == start && start < lexer->end;
	return (struct bytes){start, (size_t)(lexer->at - start)};
}

static struct lexer lexer_of(struct bytes text)
{
	return (struct lexer){text.data,
			      .end = text.data ? (const char *)text.data + text.size : NULL};
}

static bool is(struct bytes token, const char *text)
{
	return bytes_equal(token, (struct bytes){text, strlen(text)});
}

static bool is_qualifier(struct bytes token)
{
	static const char *const qualifiers[] = {
		"const",    "volatile", "restrict",   "__restrict", "__restrict__", "global",
		"__global", "constant", "__constant", "generic",    "__generic"};

	for (size_t i = 0; i < COUNT_OF(qualifiers); i++)
		if (is(token, qualifiers[i]))
			return true;
	return false;
}

static bool text_uses_member(struct bytes text, struct bytes name)
{
	struct lexer lexer = lexer_of(text);

	for (struct bytes last = {0}, token; (token = next_token(&lexer)).size; last = token)
		if ((is(last, ".") || is(last, ">")) && bytes_equal(token, name))
			return true;
	return false;
}

static bool uses_member(const struct build *build, struct bytes name)
{
	for (size_t i = 0; i < build->input_count; i++)
		if (text_uses_member(build->inputs[i].data, name))
			return true;
	return text_uses_member(build->code, name);
}

/* Where a token stands. */
struct place {
	bool in_typedef, in_directive, awaits_members;
	/* Of the braces of structs and unions, and of square brackets. */
	int members, brackets;
	/* The latest names that followed a star or were subscripted, in a ring. */
	struct bytes pointers[POINTERS_REMEMBERED];
	size_t pointer_count;
};

static void remember_pointer(struct place *place, struct bytes name)
{
	place->pointers[place->pointer_count++ % POINTERS_REMEMBERED] = name;
}

static bool is_pointer(const struct place *place, struct bytes name)
{
	for (size_t i = 0; i < MIN(place->pointer_count, POINTERS_REMEMBERED); i++)
		if (bytes_equal(place->pointers[i], name))
			return true;
	return false;
}

static bool is_name(struct bytes token)
{
	return token.size && is_name_character(*(const char *)token.data);
}

/* `lexer` stands behind a cast to a pointer. Returns whether the operand may be an integer. */
static bool may_cast_integer(const struct place *place, struct lexer lexer)
{
	struct bytes first = next_token(&lexer);

	while (is(first, "("))
		first = next_token(&lexer);
	if (!is_name(first))
		return is(first, "*");

	struct bytes second = next_token(&lexer), last = second;
	if (is_pointer(place, first))
		return is(second, "[") || (is(second, "-") && is(next_token(&lexer), ">"));
	/* Another cast to a pointer is judged by itself. */
	while (is_name(last))
		last = next_token(&lexer);
	return !is(last, "*") || !is(next_token(&lexer), ")");
}

static void pass_token(struct place *place, struct bytes last, struct bytes token, bool starts_line)
{
	if (starts_line || is(token, "#"))
		place->in_directive = is(token, "#");
	if (is(token, "typedef") || is(token, ";"))
		place->in_typedef = is(token, "typedef");
	/* A function's body follows one ')', and a struct's at most the "))" of an attribute. */
	if (place->awaits_members && is(last, ")") && is(token, "{") &&
	    ((const char *)last.data)[-1] != ')')
		place->awaits_members = false;
	if (is(token, "{") && (place->awaits_members || place->members))
		place->members++;
	else if (is(token, "}") && place->members)
		place->members--;
	if (is(token, "[") && is_name(last))
		remember_pointer(place, last);
	place->brackets += is(token, "[") - is(token, "]");
	if (is(token, "struct") || is(token, "union") || is(token, "class"))
		place->awaits_members = true;
	else if (is(token, "{") || is(token, ";") || is(token, "=") || is(token, "*"))
		place->awaits_members = false;
}

/* `lexer` stands just behind the star. */
static enum pointer_use judge_star(const struct build *build, struct place *place,
				   struct lexer lexer)
{
	const char *behind = lexer.at;
	struct bytes next = next_token(&lexer);
	bool ends_macro = place->in_directive && (lexer.starts_line || !next.size);
	bool is_qualified = is_qualifier(next);

	while (is_qualifier(next))
		next = next_token(&lexer);
	/* In `a * *b` the stars stand apart. */
	if (ends_macro || (is(next, "*") && (is_qualified || next.data == behind)))
		return POINTERS_DECLARED;
	if (is(next, ")") || is(next, ">"))
		return may_cast_integer(place, lexer) ? POINTERS_POSSIBLE : POINTERS_NONE;
	if (place->brackets)
		return POINTERS_NONE;
	remember_pointer(place, next);
	if (!place->members)
		return place->in_typedef ? POINTERS_DECLARED : POINTERS_NONE;

	struct bytes after = next_token(&lexer);
	bool is_member = is(after, ";") || is(after, ",") || is(after, "[");
	return is_member && uses_member(build, next) ? POINTERS_DECLARED : POINTERS_NONE;
}

static enum pointer_use judge_text(const struct build *build, struct bytes text)
{
	struct lexer lexer = lexer_of(text);
	enum pointer_use use = POINTERS_NONE;
	struct place place = {0};

	for (struct bytes last = {0}, token;
	     use != POINTERS_DECLARED && (token = next_token(&lexer)).size; last = token) {
		pass_token(&place, last, token, lexer.starts_line);
		if (is(token, "*")) {
			enum pointer_use found = judge_star(build, &place, lexer);

			use = MAX(use, found);
		}
	}
	return use;
}

enum pointer_use pointer_use_of(const struct note *note)
{
	if (!note || note->kind != RECORD_BUILD)
		return POINTERS_NONE;

	const struct build *build = note->record;
	bool has_source = build->form == FORM_SOURCE;
	enum pointer_use use = has_source ? judge_text(build, build->code) : POINTERS_NONE;

	if (build->form == FORM_IL || (build->form == FORM_BINARY && !build->origin))
		use = POINTERS_POSSIBLE;
	for (size_t i = 0; has_source && i < build->input_count; i++) {
		enum pointer_use found = judge_text(build, build->inputs[i].data);

		use = MAX(use, found);
	}
	/* The objects that were linked, or the build that a binary came from. */
	for (size_t i = 0; i < note->need_count; i++) {
		enum pointer_use found = pointer_use_of(note->needs[i]);

		use = MAX(use, found);
	}
	return use;
}
