/*
 * What a parsed program declares, as a JSON object:
 *
 *   problem    why no type in it can be trusted, if that is so
 *   variable   a program-scope or static variable that can change, if there is one
 *   integers   it takes parts of floats in memory for integers
 *   functions  by name: first_line, last_line, parameters, and clean: it and all that it calls
 *              are defined here, with no error
 *
 * A parameter has name, written, space, pointer, const, type (see layout.h) and what casts.h adds.
 * Functions and parameters have uncertainty and macro, as a `struct dependence` does.
 */
#pragma once

#include <jansson.h>

/* `conditions` is a `struct conditions`, or NULL. */
json_t *outline_of(void *translation_unit, const char *main_file, const void *conditions);
