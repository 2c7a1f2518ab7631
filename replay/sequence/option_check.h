/*
 * Refuses options that match nothing or change nothing, because they would give a pass for
 * something that was not tested. These checks read the captures, but need no replay.
 */
#pragma once

#include "lib/base/selection.h"
#include "lib/compare/launch_compare.h"
#include "replay/runner/side.h"

/*
 * Fails if a part of --launches, --kernel or --drop-flags matches nothing in any of the captures.
 * Also fails if adding or dropping flags changes no selected launch, unless the application itself
 * had passed the added flags. A capture that cannot be read is left for its replay or comparison to
 * report. `side` may be NULL. Call this before side_trim_variables().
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
