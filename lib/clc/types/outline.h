/*
 * What a parsed program declares, as a JSON object:
 *
 *   reason     why no type in the program can be trusted, if that is so
 *   variable   a program-scope or static variable that can change, if there is one
 *   integers   whether the program takes parts of floats in memory for integers
 *   functions  by name, the functions that return void
 *
 * A function has:
 *
 *   first_line, last_line  its lines in the main file, or 0
 *   clean                  neither it nor what it calls has an error. A kernel that calls a
 *                          function which the program only declares is not clean either.
 *   parameters             filled in only for a kernel
 *
 * A parameter has name, written, space, pointer, const and type (see layout.h). A pointer to global
 * or constant memory also has output (see write_only.h), and what pointer_uses.h adds. Such
 * pointers and kernels have uncertainty and macro, as in `struct macro_dependence`.
 */
#pragma once

#include <jansson.h>

#include "lib/clc/conditions.h"
#include "lib/clc/libclang.h"

struct outline_request {
	/* The names of the kernels, as keys without their NUL. */
	const struct map *kernels;
	const struct conditions *conditions;
};

/*
 * A parse_exporter. `request` is a `struct outline_request`, or NULL if no parameters are wanted.
 */
json_t *outline_export(CXTranslationUnit tu, const char *main_file, const void *request);
