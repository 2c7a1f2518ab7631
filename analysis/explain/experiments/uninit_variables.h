/* Private variables that are used before they are set. */
#pragma once

#include "analysis/explain/oclgrind.h"

/* Oclgrind's compiler takes Clang's options. Without this one, private memory holds zeros there. */
#define AUTO_VAR_INIT_PATTERN "-ftrivial-auto-var-init=pattern"

/* False if each variable that the kernel reaches is declared with a value. */
bool may_have_uninit_variable(struct launch_analysis *analysis);
/* For a result that changes with PATTERNED: has the finding name them, and gives it a patch. */
void find_uninit_variables(struct launch_analysis *analysis, struct finding *finding);
