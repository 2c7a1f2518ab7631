/* Runs libclang in a child process, with limits on time and memory. */
#pragma once

#include <jansson.h>

#include "lib/base/flags.h"
#include "lib/clc/libclang.h"
#include "lib/store/records.h"

struct parse_request {
	const struct device *device;
	/* Supplies the headers and the included files. */
	const struct build *build;
	struct bytes code;
	struct flags flags;
	/* What the compiler is to know before the first line. */
	const char *prelude;
	/* Called in the child, to say what is wanted of the translation unit. */
	json_t *(*describe)(CXTranslationUnit unit, const char *main_file, const void *context);
	const void *context;
};

/* Whatever goes wrong gives an object whose only member is "problem". */
json_t *parse_source(const struct parse_request *request);
