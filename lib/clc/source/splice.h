/* Changes to a text, collected in any order and then made together. */
#pragma once

#include "lib/clc/source/syntax.h"

/* Set `arena` and zero the rest. */
struct splices {
	struct arena *arena;
	struct splice {
		size_t begin, end, order;
		const char *text;
	} * items;
	size_t count;
};

void splice_replace(struct splices *splices, size_t begin, size_t end, const char *text);
void splice_token(const struct syntax *syntax, struct splices *splices, struct token word,
		  const char *text);
/* Texts that are inserted at one offset keep the order of the calls. */
void splice_insert(struct splices *splices, size_t offset, const char *text);
/*
 * Returns the bytes from `begin` to `end` with the changes made. A splice inside a range that
 * another replaces is left out.
 */
struct bytes splices_apply(struct splices *splices, struct bytes text, size_t begin, size_t end);
