/* Asks a device's compiler about its macros, on behalf of lib/clc, which cannot reach a device. */
#pragma once

#include "lib/clc/source/macros.h"
#include "replay/runner/runner.h"

/*
 * Asks the setup's compiler for the value of each name that the program's directives depend on.
 * Returns the lines of macros_from_probe(), or NULL if the compiler does not answer.
 */
const char *probe_macro_values(struct runner *runner, const struct prepared_launch *launch,
			       const struct setup *setup, const struct macro_table *macros,
			       struct arena *arena);
