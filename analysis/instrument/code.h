/* A launch's kernel as one side compiles it. */
#pragma once

#include "replay/runner/runner.h"

struct code;

/* A position in the text that the application passed. */
struct source_location {
	/* NULL for the program's own text; else the name of the included file or header. */
	const char *file;
	uint64_t line;
	/* That line, without its indentation. */
	const char *text;
	const char *function;
	/* If a macro that is used there wrote the code: its name, and its own line if known. */
	const char *macro;
	const struct source_location *definition;
};

/*
 * A program that has state gets a fresh process for each run. The result lies in `arena`, and all
 * that is passed must last as long. It takes one small build if the source has an #if. On failure
 * it is NULL, and *obstacle says why.
 */
const struct code *code_open(struct runner *runner, struct prepared_launch *launch,
			     const struct setup *setup, bool has_program_variables,
			     const char **reason, struct arena *arena);

/*
 * Whether the kernel, or a function that it reaches, calls a built-in one whose name has `part`.
 * True where that cannot be told, as with inline assembly or a function of another unit.
 */
bool code_may_call(const struct code *code, const char *part);
/* False if libclang rejects a part of it, or it may call functions of another unit. */
bool code_is_fully_parsed(const struct code *code);

/* Two results of one launch that differ. */
struct result_pair {
	/* The reference, then the other side. One of them is NULL if it cannot be run here. */
	const struct code *codes[2];
	/* For each access. If the difference is from a file of --expect, the first is not used. */
	const struct byte_source *outputs[2];
	const struct difference *difference;
};
