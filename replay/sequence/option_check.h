/* Options that match or change nothing, and so would give a pass for what was not tested. */
#pragma once

#include "lib/base/selection.h"
#include "lib/compare/launch_compare.h"
#include "replay/runner/side.h"

/*
 * Fails for a part of --launches, --kernel or --drop-flags that matches nothing in any of the
 * captures, and if adding or dropping flags leaves every selected launch as it was, unless the
 * application itself had passed the added flags. What is wrong with a capture is left for its
 * replay or comparison to find. `side` may be NULL; call this before side_trim_variables().
 */
int check_options_match(char *const *paths, size_t count, const struct selection *selection,
			const struct side *side, struct error *err);

/*
 * Marks each --type and --expect as used that names an argument of a selected launch, whichever
 * shard takes that launch. Returns false if some arguments are not known.
 */
bool mark_matching_rules(char *const *paths, size_t count, const struct selection *selection,
			 const struct compare_options *options);
/* Fails for a --type or an --expect that is sure to match nothing. Leaves all rules unmarked. */
int check_rules_match(char *const *paths, size_t count, const struct selection *selection,
		      const struct compare_options *options, struct error *err);
