/* The options string of a build, taken apart. `-D X=1` and `-I "a b"` are one flag each. */
#pragma once

#include <stdbool.h>

#include "lib/base/arena.h"

struct flag {
	/* Exactly as written, quotes included. */
	const char *text;
	/* "-D", "-U", "-I", "-include" and the like; the whole flag if it takes no operand. */
	const char *name;
	/* The operand without its quotes, or NULL. */
	const char *value;
};

struct flags {
	struct flag *items;
	size_t count;
};

/* Appends the flags in `options`, which may be NULL. False when memory runs out. */
bool flags_parse(struct flags *flags, const char *options, struct arena *arena);
bool flags_append(struct flags *flags, struct flag flag, struct arena *arena);
/* Whether two flags mean the same, however they are spaced and quoted. */
bool flag_equal(const struct flag *a, const struct flag *b);
bool flags_contain(const struct flags *flags, const struct flag *flag);
/* Whether the operand is a file to include, or a folder to search for such files. */
bool flag_takes_path(const struct flag *flag);
/* The flags as written, separated by spaces. NULL when memory runs out. */
char *flags_join(const struct flags *flags, struct arena *arena);
