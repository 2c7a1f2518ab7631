/*
 * The half of syntax.h that runs in libclang's process. It writes a JSON object:
 *
 *   error      as in struct syntax
 *   functions  each an array of name, begin, end, offset of the name, offset of the body, whether
 *              it is reached, the body's tree and the parameters' trees
 *
 * A tree is an array of kind, begin, end, layout, traits, children, type flags, value, size,
 * array length, declaration and integer.
 */
#pragma once

#include <jansson.h>

#include "lib/clc/libclang.h"
#include "lib/store/records.h"

enum node_trait {
	TRAIT_BOOL = 1,
	TRAIT_POINTER = 2,
	/* The node names a variable whose value is not known at compile time. */
	TRAIT_VARIES = 4,
	TRAIT_STATIC = 8,
};

struct syntax_export_request {
	struct bytes text;
	const char *kernel;
};

/* A parse_exporter. `request` is a `struct syntax_export_request`. */
json_t *syntax_export(CXTranslationUnit tu, const char *main_file, const void *request);
