/*
 * The part of syntax.h that runs in libclang's process. It answers with its "error" and its
 * "routines", each an array of name, begin, end, name offset, body offset, whether it is reached,
 * the body's tree and the parameters' trees. A tree is an array of kind, begin, end, layout,
 * traits, children, nature and value.
 */
#pragma once

#include <jansson.h>

#include "lib/clc/libclang.h"
#include "lib/store/records.h"

enum node_trait {
	TRAIT_BOOL = 1,
	TRAIT_POINTER = 2,
	/* It names a variable whose value is not known when compiling. */
	TRAIT_VARIES = 4,
	TRAIT_STATIC = 8,
};

struct syntax_export_request {
	struct bytes text;
	const char *kernel;
};

json_t *syntax_export(CXTranslationUnit unit, const char *main_file, const void *request);
