/*
 * Finds the lines that a device's compiler may read differently from libclang, because an #if
 * depends on a macro that neither the program nor its flags define.
 */
#pragma once

#include "lib/clc/compile_unit.h"
#include "lib/util/map.h"

enum uncertainty {
	UNCERTAINTY_NONE,
	/* The macro's name is not one that compilers use, so it is probably undefined. */
	UNCERTAINTY_SLIGHT,
	/*
	 * The compiler may well define the macro, or does define it with a value that is unknown.
	 */
	UNCERTAINTY_FULL,
};

struct macro_dependence {
	enum uncertainty uncertainty;
	/* The macro that causes the uncertainty; NULL if there is none. */
	const char *macro;
};

struct conditions {
	/* The macros about which the device's compiler would have to be asked. */
	const char **unknown;
	size_t unknown_count;

	struct uncertain_lines *lines;
	size_t line_count;
	/* What the whole program depends on, as after an #include that may or may not happen. */
	struct macro_dependence overall;
};

/* `answers` is NULL, or maps the name of a macro to a bool: whether the compiler defines it. */
struct conditions conditions_find(const struct compile_unit *unit, const struct map *answers,
				  struct arena *arena);
/*
 * Raises `dependence` to that of the given lines, if theirs is higher. `file` is NULL for the
 * program's own source.
 */
void conditions_apply(const struct conditions *conditions, const char *file, unsigned first_line,
		      unsigned last_line, struct macro_dependence *dependence);
/* Returns directives that make libclang's macros agree with the answers about the unknown ones. */
const char *conditions_prelude(const struct conditions *conditions, const struct map *answers,
			       struct arena *arena);
