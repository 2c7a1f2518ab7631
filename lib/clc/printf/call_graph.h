/*
 * The call graph of a parsed program, with its calls of printf, as a JSON object:
 *
 *   outline    see lib/clc/types/outline.h
 *   functions  by name: `uses`, an object whose keys are the names that the function refers to;
 *              and `printfs`, the `enum printf_trait` bits of its own calls
 *
 * Overloads share one entry. All declarations other than plain functions, such as blocks and C++
 * classes, share the entry OUTSIDE_FUNCTIONS.
 */
#pragma once

#include <jansson.h>

#include "lib/clc/libclang.h"

#define OUTSIDE_FUNCTIONS ""
#define PRINTF_NAMES "printf __builtin_printf vprintf"

enum printf_trait {
	PRINTF_IS_CALLED = 1,
	/* A format does not end in a newline, so that work-items can share a line. */
	PRINTF_SPLITS_LINES = 2,
	PRINTF_ANY_TRAIT = 3,
};

/* A parse_exporter. */
json_t *call_graph_export(CXTranslationUnit tu, const char *main_file, const void *unused);
