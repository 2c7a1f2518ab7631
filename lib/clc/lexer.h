/* Just enough of C's lexical rules to tell names from comments, strings and directives. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "lib/store/records.h"

enum token_kind {
	TOKEN_END,
	TOKEN_SPACE,
	TOKEN_COMMENT,
	TOKEN_NAME,
	/* A number, a string or a character. */
	TOKEN_LITERAL,
	TOKEN_PUNCTUATOR,
	/* A whole directive, from its '#' to the end of its line, continuations included. */
	TOKEN_DIRECTIVE,
};

struct token {
	enum token_kind kind;
	const char *text;
	size_t length;
};

static inline struct token token_of(const char *name)
{
	return (struct token){TOKEN_NAME, name, strlen(name)};
}

struct scanner {
	const char *at, *end;
	/* Whether a '#' here would begin a directive. */
	bool at_line_start;
};

static inline struct scanner scanner_of_file(struct bytes text)
{
	const char *start = text.data ? text.data : "";

	return (struct scanner){start, start + text.size, true};
}

/* A scanner for what follows the directive's '#'. */
static inline struct scanner scanner_of_directive(struct token directive)
{
	return (struct scanner){directive.text + 1, directive.text + directive.length, false};
}

struct token scan_token(struct scanner *scanner);
/* Returns the next token that is neither space nor a comment. */
struct token scan_nonblank(struct scanner *scanner);

static inline struct token peek_nonblank(struct scanner scanner)
{
	return scan_nonblank(&scanner);
}

static inline bool token_is(struct token token, const char *text)
{
	return token.length == strlen(text) && memcmp(token.text, text, token.length) == 0;
}

static inline bool tokens_are_equal(struct token a, struct token b)
{
	return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

/* Whether the token is one of `words`, which are separated by spaces. */
bool token_is_among(struct token token, const char *words);

static inline bool token_begins_with(struct token token, const char *prefix)
{
	return token.length >= strlen(prefix) && memcmp(token.text, prefix, strlen(prefix)) == 0;
}

static inline bool token_contains(struct token token, const char *part)
{
	return memmem(token.text, token.length, part, strlen(part));
}

/* Whether two texts differ at most in blanks and comments. */
static inline bool scanners_have_same_tokens(struct scanner first, struct scanner second)
{
	struct token a, b;

	do {
		a = scan_nonblank(&first);
		b = scan_nonblank(&second);
	} while (a.kind && tokens_are_equal(a, b));
	return !a.kind && !b.kind;
}
