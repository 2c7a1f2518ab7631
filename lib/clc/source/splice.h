/* Changes to a text, collected in any order and then made together. */
#pragma once

#include "lib/clc/source/syntax.h"

/* Set the arena and zero the rest. */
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
/* What is inserted at one offset keeps the order of the calls. */
void splice_insert(struct splices *splices, size_t offset, const char *text);
/* The bytes from `begin` to `end`, changed. A splice inside what another removes is left out. */
struct bytes splices_apply(struct splices *splices, struct bytes text, size_t begin, size_t end);
