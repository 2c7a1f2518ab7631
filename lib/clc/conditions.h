/*
 * Finds the lines that a device's compiler may read otherwise than libclang does, since an #if
 * depends on a macro that neither the program nor its flags define.
 */
#pragma once

#include "lib/clc/compile_unit.h"
#include "lib/util/map.h"

enum uncertainty {
	UNCERTAINTY_NONE,
	/* Only a compiler that breaks the language's rules for names defines the macro. */
	UNCERTAINTY_SLIGHT,
	UNCERTAINTY_FULL,
};

struct macro_dependence {
	enum uncertainty uncertainty;
	/* The macro behind it; NULL if there is none. */
	const char *macro;
};

struct conditions {
	/* The macros about which the device's compiler would have to be asked. */
	const char **unknown;
	size_t unknown_count;

	struct uncertain_lines *lines;
	size_t line_count;
	/* Of the whole program, as after an #include that may or may not happen. */
	struct macro_dependence overall;
};

/* `answers` is NULL, or says by name, as a bool, which macros the compiler defines. */
struct conditions conditions_find(const struct compile_unit *unit, const struct map *answers,
				  struct arena *arena);
/* Raises `dependence` to that of some lines. `file` is NULL for the program's own source. */
void conditions_apply(const struct conditions *conditions, const char *file, unsigned first_line,
		      unsigned last_line, struct macro_dependence *dependence);
/* Lines that make libclang's macros agree with the answers about the unknown ones. */
const char *conditions_prelude(const struct conditions *conditions, const struct map *answers,
			       struct arena *arena);
