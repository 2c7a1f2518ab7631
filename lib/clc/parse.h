/*
 * Runs libclang on a source, in a child process with limits on time and memory. libclang can crash
 * or hang on a capture's source, and its LLVM clashes with that of an OpenCL runtime. So the syntax
 * tree never leaves the child: a callback there turns what the caller needs into JSON.
 */
#pragma once

#include <jansson.h>

#include "lib/clc/compile_unit.h"
#include "lib/clc/libclang.h"

/* Runs in the child. `main_file` is the name under which libclang knows the source. */
typedef json_t *parse_exporter(CXTranslationUnit tu, const char *main_file, const void *context);

struct parse_request {
	const struct compile_unit *unit;
	/* Declarations and macros to go before the source; see prelude.h. */
	const char *prelude;
	parse_exporter *export;
	const void *context;
};

/* Returns what `export` returned; or, on any failure, an object whose only member is "reason". */
json_t *parse_source(const struct parse_request *request);
