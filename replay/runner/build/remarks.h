/* What the reader of a replay should know about the tools that took part in the recording. */
#pragma once

#include "lib/program/flag_history.h"
#include "replay/runner/build/recipe.h"

/* `history` is that of the recipe's build, which was recorded on `device`. */
void note_injections(struct notes *notes, const struct run *run, const struct device *device,
		     const struct recipe *recipe, const struct flag_history *history);
