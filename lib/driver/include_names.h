/*
 * The file names that the operand of an #include may stand for.
 *
 * A real preprocessor cannot run in the application's process, and would follow only the branches
 * of the recorded device. So each macro is replaced by every definition that it has anywhere, and
 * the remaining tokens are pasted into a name. That yields too many names, which is harmless: the
 * caller keeps only those of existing files.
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

/* Takes "NAME body", "NAME(a, b) body" or "NAME=body". The text must outlive `macros`. */
void include_macros_add(struct include_macros *macros, const char *definition, struct arena *arena);
/* Calls `found` for each candidate name. */
void include_names(const struct include_macros *macros, const char *operand,
		   void (*found)(void *context, const char *name), void *context);
