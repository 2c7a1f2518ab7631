/* Splits OpenCL C into tokens. The shim needs this, since no compiler can run in its process. */
#pragma once

#include "lib/store/records.h"

struct tokenizer {
	const char *at, *end;
	/* A line break came before the last token. */
	bool starts_line;
};

struct tokenizer tokenizer_new(struct bytes text);
/*
 * Returns a name, a number or one other character; nothing at the end of the text. Skips comments.
 */
struct bytes tokenizer_next(struct tokenizer *tokenizer);

bool token_is(struct bytes token, const char *text);
/* `words` are separated by single spaces. */
bool token_is_among(struct bytes token, const char *words);
/* Returns 1 for a token among `opening`, -1 for one among `closing`, and otherwise 0. */
int token_depth_change(struct bytes token, const char *opening, const char *closing);
/* Whether the token is an identifier or a keyword. */
bool token_is_name(struct bytes token);
