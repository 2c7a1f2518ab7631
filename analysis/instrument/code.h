/* A launch's kernel as one side compiles it: preprocessed with that side's macros, and parsed. */
#pragma once

#include "lib/clc/source/location.h"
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
