/* Splits OpenCL C into tokens, for the shim, in whose process no compiler can run. */
#pragma once

#include "lib/store/records.h"

struct tokenizer {
	const char *at, *end;
	/* A line break came before the last token. */
	bool starts_line;
};

struct tokenizer tokenizer_new(struct bytes text);
/* A name, a number or one other character; empty at the end of the text. Skips comments. */
struct bytes tokenizer_next(struct tokenizer *tokenizer);

bool token_is(struct bytes token, const char *text);
/* `words` are separated by single spaces. */
bool token_is_among(struct bytes token, const char *words);
/* An identifier or a keyword. */
bool token_is_name(struct bytes token);
