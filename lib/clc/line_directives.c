#include "lib/clc/line_directives.h"

#include "lib/base/number.h"
#include "lib/clc/lexer.h"
#include "lib/util/util.h"

/* From the physical line `start` on, lines count from `number`. `start` is 0 before a directive. */
struct numbering {
	uint64_t start, number;
	/* A string literal with its quotes, or of length 0. */
	struct token file;
};

/* An #if whose #endif has not come yet. */
struct open_condition {
	struct numbering before;
	bool is_dead;
};

/* Returns false for another kind of directive, or for one whose number is spelled with a macro. */
static bool parse_directive(struct token directive, uint64_t *number, struct token *file)
{
	SCOPED_ARENA(arena);
	struct scanner scanner = scanner_of_directive(directive);
	struct token word = scan_nonblank(&scanner);

	if (token_is(word, "line"))
		word = scan_nonblank(&scanner);
	if (word.kind != TOKEN_LITERAL ||
	    !number_parse(must(arena_copy(&arena, word.text, word.length)), number) ||
	    *number > INT32_MAX)
		return false;
	word = scan_nonblank(&scanner);
	if (word.kind == TOKEN_LITERAL && word.length > 2 && word.text[0] == '"')
		*file = word;
	return true;
}

static uint64_t count_line_breaks(struct token token)
{
	uint64_t count = 0;

	for (size_t i = 0; i < token.length; i++)
		if (token.text[i] == '\n')
			count++;
	return count;
}

/* Only \\ and \" are escapes here, since generators write Windows paths without escaping them. */
static const char *unquote(struct token literal, struct arena *arena)
{
	char *name = must(arena_alloc(arena, literal.length, 1)), *out = name;

	for (size_t i = 1; i + 1 < literal.length; i++) {
		if (literal.text[i] == '\\' && strchr("\\\"", literal.text[i + 1]))
			i++;
		*out++ = literal.text[i];
	}
	return name;
}

struct presumed_line line_directives_apply(struct bytes text, uint64_t line, struct arena *arena)
{
	SCOPED_ARENA(scratch);
	struct scanner scanner = scanner_of_file(text);
	struct numbering numbering = {0};
	struct open_condition *open = NULL;
	size_t depth = 0, capacity = 0;
	uint64_t physical = 1;

	for (struct token token; (token = scan_token(&scanner)).kind;) {
		physical += count_line_breaks(token);
		if (physical >= line)
			break;
		if (token.kind != TOKEN_DIRECTIVE)
			continue;

		struct scanner rest = scanner_of_directive(token);
		struct token name = scan_nonblank(&rest);
		uint64_t number;
		if (parse_directive(token, &number, &numbering.file)) {
			numbering.start = physical + 1;
			numbering.number = number;
		} else if (token_is_among(name, "if ifdef ifndef")) {
			if (depth == capacity)
				APPEND(&scratch, open, capacity)->is_dead = false;
			open[depth].before = numbering;
			open[depth++].is_dead =
				token_is(scan_nonblank(&rest), "0") && !scan_nonblank(&rest).kind;
		} else if (depth && token_is_among(name, "else elif")) {
			numbering = open[depth - 1].before;
			open[depth - 1].is_dead = false;
		} else if (depth && token_is(name, "endif")) {
			depth--;
			if (open[depth].is_dead)
				numbering = open[depth].before;
		}
	}
	if (!numbering.start)
		return (struct presumed_line){0};
	return (struct presumed_line){numbering.file.length ? unquote(numbering.file, arena) : NULL,
				      numbering.number + line - numbering.start};
}

struct bytes line_directives_blank(struct bytes text, struct arena *arena)
{
	char *copy = must(arena_copy(arena, text.data, text.size));
	struct scanner scanner = scanner_of_file((struct bytes){copy, text.size});

	for (struct token token, file; (token = scan_token(&scanner)).kind;) {
		uint64_t number;

		if (token.kind != TOKEN_DIRECTIVE || !parse_directive(token, &number, &file))
			continue;
		for (char *at = copy + (token.text - copy); at < token.text + token.length; at++)
			if (*at != '\n')
				*at = ' ';
	}
	return (struct bytes){copy, text.size};
}
