/* What uninit_variables.c needs to name the private variables that are used uninitialised. */
#pragma once

#include "analysis/explain/observe/oclgrind.h"

/* Oclgrind's compiler takes Clang's options. Without this one, its private memory holds zeros. */
#define AUTO_VAR_INIT_PATTERN "-ftrivial-auto-var-init=pattern"

/* False if each variable that the kernel reaches is declared with a value. */
bool may_have_uninit_variable(const struct launch_analysis *analysis);
/*
 * For a result that changes with AUTO_VAR_INIT_PATTERN: names the variables in the finding, and
 * adds a patch.
 */
void find_uninit_variables(const struct launch_analysis *analysis, struct finding *finding);
