/*
 * The OpenCL C front end: all that cldiverge learns from a kernel's source without running it.
 *
 * libclang does the parsing. It can crash or hang on a capture's source, and its LLVM clashes with
 * that of an OpenCL runtime. So parse_source() runs it in a child process, with limits on time and
 * memory. The syntax tree never leaves the child: an exporter there turns what the caller needs
 * into JSON, which the caller reads back into structs.
 *
 * libclang is not the device's compiler, and may see another program. A prelude stands in for the
 * device's headers, and what depends on an unknown macro is marked as uncertain. The module never
 * touches a device: it writes the probes that ask a compiler about its macros, and callers run
 * them. It relies on lib/store for records, and on lib/program for a build's source, flags and
 * files.
 *
 *   parse               runs libclang in a child process
 *   libclang            loads the library; helpers for cursors
 *   compile_unit        a source with its flags, files and device
 *   prelude             what a device's compiler knows before the first line
 *   lexer               tokens, for the questions that need no parser
 *   line_directives     the file and line that #line gives to a line
 *   conditions          the lines that depend on macros of the device's compiler
 *   predefined          asks that compiler which of them it defines
 *   kernel_tree         a kernel's syntax tree, for interpreting it
 *   kernel_tree_export  the half of kernel_tree that runs in libclang's process
 *   math_function       the floating-point built-ins: error bounds and exact results
 *   types/              the types of a kernel's parameters; see types/types.h
 *   source/             preprocessed text and trees, for rewriting it; see source/syntax.h
 *   printf/             what a kernel can print; see printf/printf_usage.h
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
