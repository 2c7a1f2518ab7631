/*
 * For a crash that no fault explains: quotes the driver, and looks for a change that avoids the
 * crash.
 */
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/ndrange.h"

#define QUOTED_LENGTH 300

/* A failed assertion is the last thing that a driver prints. */
static void quote_driver(const struct launch_analysis *analysis, struct finding *finding)
{
	SCOPED_ARENA(arena);
	const char *printed =
		analysis_execute(analysis, &analysis->sides[OTHER].setup, NULL, &arena).printed;
	char *lines = printed ? must(arena_strdup(&arena, printed)) : NULL;
	const char *last = NULL;

	for (const char *line; (line = strsep(&lines, "\n"));)
		if (*line)
			last = line;
	if (last)
		add_evidence(analysis, finding, "The last line printed is: %.*s", QUOTED_LENGTH,
			     last);
}

/* Returns whether it avoids the crash. */
static bool try_avoiding(const struct launch_analysis *analysis, struct finding *finding,
			 struct variation variation, const char *change)
{
	struct tested_fix tested =
		fix_try(analysis, &(struct fix){.setups[OTHER] = analysis->sides[OTHER].setup,
						.variations[OTHER] = variation});

	if (tested.reason && runner_time_left(analysis->runner))
		add_evidence(analysis, finding, "It also fails with %s", change);
	if (tested.reason)
		return false;
	add_evidence(analysis, finding, "With %s it runs to its end, and the sides %s", change,
		     agreement_text(tested.agreement));
	if (tested.agreement != AGREEMENT_NONE)
		remedy_from_fix(analysis, finding, &tested,
				analysis_printf(analysis, "Use %s", change));
	return true;
}

void describe_crash(const struct launch_analysis *analysis, struct finding *finding)
{
	struct launch *single = must(arena_copy(analysis->result_arena,
						analysis_range(analysis, OTHER), sizeof *single));

	quote_driver(analysis, finding);
	if (try_avoiding(analysis, finding, (struct variation){.added_flags = OPT_DISABLE},
			 OPT_DISABLE) ||
	    ndrange_items(single->local, single->dimensions) == 1)
		return;
	for (size_t d = 0; d < single->dimensions; d++)
		single->local[d] = 1;
	try_avoiding(analysis, finding, (struct variation){.range = single},
		     "a work-group size of 1");
}
