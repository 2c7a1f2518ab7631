/* Options that match or change nothing, and so would give a pass for what was not tested. */
#pragma once

#include "lib/base/selection.h"
#include "replay/runner/side.h"

/*
 * Fails for a part of --launches, --kernel or --drop-flags that matches nothing in any of the
 * captures, and if adding or dropping flags leaves every selected launch as it was, unless the
 * application itself had passed the added flags. What is wrong with a capture is left for its
 * replay or comparison to find. `side` may be NULL; call this before side_trim_variables().
 */
int check_options_match(char *const *paths, size_t count, const struct selection *selection,
			const struct side *side, struct error *err);
