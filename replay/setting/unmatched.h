/* Parts of --launches, --kernel and --drop-flags that match nothing, and so would pass untested. */
#pragma once

#include "base/selection.h"
#include "replay/setting/side.h"

/*
 * Fails for a part that matches nothing in any of the captures. What is wrong with a capture is
 * left for its replay or comparison to find. `side` may be NULL; call this before
 * side_trim_variables().
 */
int refuse_unmatched(char *const *paths, size_t count, const struct selection *selection,
		     const struct side *side, struct error *err);
