/* A short list of strings without duplicates, in the order in which they were added. */
#pragma once

#include "lib/base/arena.h"

struct string_set {
	const char **items;
	size_t count;
};

/* Adds a copy, unless the set has an equal string. */
void string_set_add(struct string_set *set, const char *string, struct arena *arena);
/* Joins the strings as "a", "a and b" or "a, b and c". */
const char *string_set_join(const struct string_set *set, struct arena *arena);
