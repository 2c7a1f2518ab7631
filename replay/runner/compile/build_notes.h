/* Notes on the ways in which a build differs from what the user may expect. */
#pragma once

#include "lib/program/flag_history.h"
#include "replay/runner/compile/recipe.h"

/*
 * Notes flags that the target ignores. `recorded` are the flags that took effect in the recording.
 */
void note_ineffective_flags(struct notes *notes, const struct recipe *recipe,
			    struct flags recorded);
/* Notes the variables of this process through which the target's driver takes flags. */
void note_flag_variables(struct notes *notes, const struct target *target);
/* Notes what tools and settings did to the recorded build. `device` is that of the recording. */
void note_injections(struct notes *notes, const struct run *run, const struct device *device,
		     const struct recipe *recipe, const struct flag_history *history);
