/* For a crash that no fault accounts for: what the driver said, and what avoids it. */
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/remedy.h"
#include "analysis/explain/schedule.h"

#define QUOTED_LENGTH 300

/* A failed assertion is the last thing that a driver prints. */
static void quote_driver(struct inquiry *inquiry, struct finding *finding)
{
	SCOPED_ARENA(arena);
	const char *printed =
		inquiry_run(inquiry, &inquiry->parties[OTHER].setup, NULL, &arena).printed;
	char *lines = printed ? must(arena_strdup(&arena, printed)) : NULL;
	const char *last = NULL;

	for (const char *line; (line = strsep(&lines, "\n"));)
		if (*line)
			last = line;
	if (last)
		testify(inquiry, finding, "The last line printed is: %.*s", QUOTED_LENGTH, last);
}

/* Returns whether it avoids the crash. */
static bool try_avoiding(struct inquiry *inquiry, struct finding *finding,
			 struct variation variation, const char *change)
{
	struct trial trial = remedy_try_cure(
		inquiry, &(struct cure){.setups[OTHER] = inquiry->parties[OTHER].setup,
					.variations[OTHER] = variation});

	if (trial.failure && lab_time_left(inquiry->lab))
		testify(inquiry, finding, "It also fails with %s", change);
	if (trial.failure)
		return false;
	testify(inquiry, finding, "With %s it runs to its end, and the sides %s", change,
		nearness_text(trial.nearness));
	if (trial.nearness != FAR)
		remedy_adopt(inquiry, finding, &trial, phrase(inquiry, "Use %s", change));
	return true;
}

void describe_crash(struct inquiry *inquiry, struct finding *finding)
{
	struct launch *single =
		must(arena_copy(inquiry->keep, inquiry_range(inquiry, OTHER), sizeof *single));

	quote_driver(inquiry, finding);
	if (try_avoiding(inquiry, finding, (struct variation){.added_flags = UNOPTIMISED},
			 UNOPTIMISED) ||
	    range_items(single->local, single->dimensions) == 1)
		return;
	for (size_t d = 0; d < single->dimensions; d++)
		single->local[d] = 1;
	try_avoiding(inquiry, finding, (struct variation){.range = single},
		     "a work-group size of 1");
}
