/*
 * What a parsed program declares, as a JSON object:
 *
 *   problem    why no type in it can be trusted, if that is so
 *   variable   a program-scope or static variable that can change, if there is one
 *   functions  by name: first_line, last_line, parameters, and clean: no error in it or in
 *              what it calls
 *
 * A parameter has name, written, space, pointer, const, type (see layout.h) and what casts.h adds.
 */
#pragma once

#include <jansson.h>

json_t *outline_of(void *translation_unit, const char *main_file);
