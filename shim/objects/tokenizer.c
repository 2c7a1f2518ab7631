/*
 * A minimal tokenizer: it has no preprocessor, string literals or operators of several characters.
 */
#include "shim/objects/tokenizer.h"

#include <ctype.h>
#include <string.h>

static bool is_name_character(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

static bool skip_prefix(struct tokenizer *tokenizer, const char *prefix)
{
	size_t length = strlen(prefix);
	bool matches = (size_t)(tokenizer->end - tokenizer->at) >= length &&
		       memcmp(tokenizer->at, prefix, length) == 0;

	if (matches)
		tokenizer->at += length;
	return matches;
}

static void skip_to(struct tokenizer *tokenizer, const char *text)
{
	const char *found =
		memmem(tokenizer->at, (size_t)(tokenizer->end - tokenizer->at), text, strlen(text));

	tokenizer->at = found ? found : tokenizer->end;
}

static void skip_blanks_and_comments(struct tokenizer *tokenizer)
{
	while (tokenizer->at < tokenizer->end) {
		if (skip_prefix(tokenizer, "//")) {
			skip_to(tokenizer, "\n");
		} else if (skip_prefix(tokenizer, "/*")) {
			skip_to(tokenizer, "*/");
			skip_prefix(tokenizer, "*/");
		} else if (isspace((unsigned char)*tokenizer->at)) {
			tokenizer->starts_line |= *tokenizer->at == '\n';
			tokenizer->at++;
		} else if (!skip_prefix(tokenizer, "\\\n")) {
			return;
		}
	}
}

struct bytes tokenizer_next(struct tokenizer *tokenizer)
{
	tokenizer->starts_line = false;
	skip_blanks_and_comments(tokenizer);

	const char *start = tokenizer->at;
	while (tokenizer->at < tokenizer->end && is_name_character(*tokenizer->at))
		tokenizer->at++;
	if (tokenizer->at == start && start < tokenizer->end)
		tokenizer->at++;
	return (struct bytes){start, (size_t)(tokenizer->at - start)};
}

struct tokenizer tokenizer_new(struct bytes text)
{
	return (struct tokenizer){text.data,
				  .end = text.data ? (const char *)text.data + text.size : NULL};
}

bool token_is(struct bytes token, const char *text)
{
	return bytes_equal(token, (struct bytes){text, strlen(text)});
}

bool token_is_among(struct bytes token, const char *words)
{
	if (!token.size || !strchr(words, *(const char *)token.data))
		return false;
	while (*words) {
		size_t length = strcspn(words, " ");

		if (bytes_equal(token, (struct bytes){words, length}))
			return true;
		words += length;
		if (*words)
			words++;
	}
	return false;
}

int token_depth_change(struct bytes token, const char *opening, const char *closing)
{
	if (token_is_among(token, opening))
		return 1;
	return token_is_among(token, closing) ? -1 : 0;
}

bool token_is_name(struct bytes token)
{
	const char *text = token.data;

	return token.size && is_name_character(*text) && !isdigit((unsigned char)*text);
}
