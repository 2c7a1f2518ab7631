#include "lib/clc/lexer.h"

#include <ctype.h>

static bool is_at(const struct scanner *scanner, const char *text)
{
	size_t length = strlen(text);

	return (size_t)(scanner->end - scanner->at) >= length &&
	       memcmp(scanner->at, text, length) == 0;
}

static bool skip(struct scanner *scanner, const char *text)
{
	if (!is_at(scanner, text))
		return false;
	scanner->at += strlen(text);
	return true;
}

static bool skip_continuation(struct scanner *scanner)
{
	struct scanner ahead = *scanner;

	if (!skip(&ahead, "\\"))
		return false;
	while (skip(&ahead, " ") || skip(&ahead, "\t") || skip(&ahead, "\r"))
		continue;
	if (!skip(&ahead, "\n"))
		return false;
	scanner->at = ahead.at;
	return true;
}

static bool is_at_line_end(const struct scanner *scanner)
{
	return scanner->at == scanner->end || *scanner->at == '\n';
}

static bool skip_comment(struct scanner *scanner)
{
	if (skip(scanner, "/*")) {
		while (scanner->at < scanner->end && !skip(scanner, "*/"))
			scanner->at++;
		return true;
	}
	if (!skip(scanner, "//"))
		return false;
	while (!is_at_line_end(scanner))
		if (!skip_continuation(scanner))
			scanner->at++;
	return true;
}

/* In a branch that the preprocessor skips, a quote need not be closed. */
static void skip_quoted(struct scanner *scanner)
{
	char quote = *scanner->at++;

	while (!is_at_line_end(scanner)) {
		if (skip_continuation(scanner))
			continue;

		char next = *scanner->at++;
		if (next == quote)
			return;
		if (next == '\\' && !is_at_line_end(scanner))
			scanner->at++;
	}
}

static bool is_name_character(char character)
{
	return isalnum((unsigned char)character) || character == '_' || character == '$';
}

static bool is_at_number(const struct scanner *scanner)
{
	const char *digit = *scanner->at == '.' ? scanner->at + 1 : scanner->at;

	return digit < scanner->end && isdigit((unsigned char)*digit);
}

static void skip_number(struct scanner *scanner)
{
	for (scanner->at++; scanner->at < scanner->end; scanner->at++) {
		char next = *scanner->at;
		bool is_exponent_sign =
			(next == '+' || next == '-') && strchr("eEpP", scanner->at[-1]);

		if (!is_name_character(next) && next != '.' && !is_exponent_sign)
			break;
	}
}

static void skip_punctuator(struct scanner *scanner)
{
	static const char *const longer[] = {
		"<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=",
		"&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##", "::",
	};

	for (size_t i = 0; i < COUNT_OF(longer); i++)
		if (*scanner->at == *longer[i] && skip(scanner, longer[i]))
			return;
	scanner->at++;
}

/* Skips any token but a directive, and returns its kind. */
static enum token_kind skip_token(struct scanner *scanner)
{
	char first = *scanner->at;

	if (isspace((unsigned char)first) || !first) {
		scanner->at++;
		return TOKEN_SPACE;
	}
	/* The second is a byte order mark. */
	if (skip_continuation(scanner) || skip(scanner, "\xef\xbb\xbf"))
		return TOKEN_SPACE;
	if (skip_comment(scanner))
		return TOKEN_COMMENT;
	if (first == '"' || first == '\'') {
		skip_quoted(scanner);
		return TOKEN_LITERAL;
	}
	if (is_at_number(scanner)) {
		skip_number(scanner);
		return TOKEN_LITERAL;
	}
	if (!is_name_character(first)) {
		skip_punctuator(scanner);
		return TOKEN_PUNCTUATOR;
	}
	while (scanner->at < scanner->end && is_name_character(*scanner->at))
		scanner->at++;
	return TOKEN_NAME;
}

struct token scan_token(struct scanner *scanner)
{
	struct token token = {TOKEN_END, scanner->at, 0};

	if (scanner->at == scanner->end)
		return token;
	if (scanner->at_line_start && *scanner->at == '#') {
		token.kind = TOKEN_DIRECTIVE;
		while (!is_at_line_end(scanner))
			skip_token(scanner);
	} else {
		token.kind = skip_token(scanner);
	}
	token.length = (size_t)(scanner->at - token.text);
	if (token.kind != TOKEN_SPACE && token.kind != TOKEN_COMMENT)
		scanner->at_line_start = false;
	if (*token.text == '\n')
		scanner->at_line_start = true;
	return token;
}

struct token scan_nonblank(struct scanner *scanner)
{
	struct token token;

	do
		token = scan_token(scanner);
	while (token.kind == TOKEN_SPACE || token.kind == TOKEN_COMMENT);
	return token;
}

bool token_is_among(struct token token, const char *words)
{
	while (*words) {
		size_t length = strcspn(words, " ");

		if (length == token.length && memcmp(words, token.text, length) == 0)
			return true;
		words += length;
		if (*words == ' ')
			words++;
	}
	return false;
}
