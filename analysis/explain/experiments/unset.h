/* Private variables that are used before they are set. */
#pragma once

#include "analysis/explain/simulation.h"

/* Oclgrind's compiler takes Clang's options. Without this one, private memory holds zeros there. */
#define PATTERNED "-ftrivial-auto-var-init=pattern"

/* False if each variable that the kernel reaches is declared with a value. */
bool may_leave_unset(struct inquiry *inquiry);
/* For a result that changes with PATTERNED: has the finding name them, and gives it a patch. */
void find_unset_culprits(struct inquiry *inquiry, struct finding *finding);
