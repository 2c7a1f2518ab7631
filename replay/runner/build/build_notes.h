/* Notes on the ways in which a build differs from what the user may expect. */
#pragma once

#include "replay/runner/build/recipe.h"

/* `recorded` are the flags that took effect in the recording. */
void note_ineffective_flags(struct notes *notes, const struct recipe *recipe,
			    struct flags recorded);
/* Variables of this process's environment through which the target's driver takes flags. */
void note_flag_variables(struct notes *notes, const struct target *target);
