/*
 * What a parsed program declares, as a JSON object:
 *
 *   problem    why no type in it can be trusted, if that is so
 *   variable   a program-scope or static variable that can change, if there is one
 *   integers   it takes parts of floats in memory for integers
 *   functions  those that return nothing, by name: first_line, last_line; clean: no error in it
 *              or in what it calls; and parameters, which only a kernel has here. A kernel
 *              that calls a function which the program only declares is not clean either.
 *
 * A parameter has name, written, space, pointer, const, type (see layout.h) and what casts.h adds.
 * Functions and parameters have uncertainty and macro, as a `struct macro_dependence` does.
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

/* `request` is a `struct outline_request`, or NULL if no parameters are wanted. */
json_t *outline_export(CXTranslationUnit unit, const char *main_file, const void *request);
