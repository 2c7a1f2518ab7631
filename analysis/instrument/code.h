/* A launch's kernel as one side compiles it: preprocessed with that side's macros, and parsed. */
#pragma once

#include "lib/clc/source/location.h"
#include "lib/clc/source/splice.h"
#include "replay/runner/runner.h"

struct code;

/*
 * Returns NULL on failure, and sets *reason. The result lies in `arena`, and the arguments must
 * live as long. Costs one small build if the source has an #if. With `has_program_variables`, each
 * execution gets a fresh process.
 */
const struct code *code_open(struct runner *runner, struct prepared_launch *launch,
			     const struct setup *setup, bool has_program_variables,
			     const char **reason, struct arena *arena);

/* False if libclang rejects part of the kernel, or the program is linked from several units. */
bool code_is_fully_parsed(const struct code *code);
/* The preprocessed text and its syntax trees. */
const struct syntax *code_syntax(const struct code *code);

/* The source location of an offset in the preprocessed text. */
struct source_location code_location(const struct code *code, size_t offset, struct arena *arena);
/* The source location of a node's operator or name, or else of its beginning. */
struct source_location code_node_location(const struct code *code, const struct syntax_node *node,
					  struct arena *arena);
/* The application's texts, as splices on the preprocessed text change them. No line moves. */
struct program_texts code_apply_splices(const struct code *code, struct splices *edits,
					struct arena *arena);
/*
 * Likewise, but a splice inside a macro is made where its text was written, in the definition or in
 * an argument. There are no texts if that place cannot be found for every splice.
 */
struct program_texts code_apply_splices_to_macros(const struct code *code, struct splices *edits,
						  struct arena *arena);
/*
 * The code with splices made, to be rewritten further. Its locations are lines of the preprocessed
 * text. NULL if libclang cannot parse it.
 */
const struct code *code_spliced(const struct code *code, struct splices *edits,
				struct arena *arena);
