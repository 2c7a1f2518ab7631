/*
 * The file names that the operand of an #include may stand for. A real preprocessor cannot run in
 * the application's process, and would follow only the recorded device's branches. So macros are
 * substituted in every way that they were defined, and what is left is pasted together.
 */
#pragma once

#include "lib/base/arena.h"

struct include_macros {
	struct macro_definition {
		const char *name;
		size_t name_length;
		/* Points at the '(' of a macro that takes arguments; otherwise NULL. */
		const char *parameters;
		const char *body;
	} * items;
	size_t count;
};

/* Takes "NAME body", "NAME(a, b) body" or "NAME=body". The text must last. */
void include_macros_add(struct include_macros *macros, const char *definition, struct arena *arena);
void include_names(const struct include_macros *macros, const char *operand,
		   void (*found)(void *context, const char *name), void *context);
