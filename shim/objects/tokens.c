#include "shim/objects/tokens.h"

#include <ctype.h>
#include <string.h>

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

struct bytes next_token(struct lexer *lexer)
{
	lexer->starts_line = false;
	skip_blanks_and_comments(lexer);

	const char *start = lexer->at;
	while (lexer->at < lexer->end && is_name_character(*lexer->at))
		lexer->at++;
	lexer->at += lexer->at == start && start < lexer->end;
	return (struct bytes){start, (size_t)(lexer->at - start)};
}

struct lexer lexer_of(struct bytes text)
{
	return (struct lexer){text.data,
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
	for (size_t length; (length = strcspn(words, " ")); words += length + !!words[length])
		if (bytes_equal(token, (struct bytes){words, length}))
			return true;
	return false;
}

bool token_is_name(struct bytes token)
{
	const char *text = token.data;

	return token.size && is_name_character(*text) && !isdigit((unsigned char)*text);
}
