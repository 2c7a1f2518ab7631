/* Looks for a change that avoids a crash or a wrong result, and quotes a driver that crashes. */
#include "analysis/explain/observe/builds/matching.h"
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/ndrange.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/relaxing_flags.h"

#define MAX_QUOTED_LENGTH 300

/* A failed assertion is the last thing that a driver prints. */
void observe_last_words(const struct launch_analysis *analysis, struct last_words_fact *fact)
{
	SCOPED_ARENA(arena);
	const char *printed =
		analysis_execute(analysis, &analysis->sides[OTHER].setup, NULL, &arena).printed;
	char *lines = printed ? must(arena_strdup(&arena, printed)) : NULL;
	const char *last = NULL;

	for (const char *line; (line = strsep(&lines, "\n"));)
		if (*line)
			last = line;
	fact->fact.answer = yes_or_no(last);
	if (last)
		fact->line = analysis_printf(analysis, "%.*s", MAX_QUOTED_LENGTH, last);
}

/* Sets the remedy if the variation is one. */
static struct execution try_variation(const struct launch_analysis *analysis,
				      struct variation variation, struct workaround_fact *fact)
{
	size_t side = fact->fact.question.variant;
	const struct byte_source *opposite = analysis->sides[!side].outputs;
	struct setup setup = setup_with_device(analysis, side);
	struct execution result = analysis_execute(analysis, &setup, &variation, analysis->scratch);
	struct tested_fix tested = {.agreement =
					    analysis_agreement(analysis, opposite, result.outputs)};

	tested.fix.setups[side] = setup;
	tested.fix.variations[side] = variation;
	if (tested.agreement != AGREEMENT_NONE)
		fact->remedy = remedy_from_fix(analysis, &tested);
	else if (opposite ? results_match(analysis, opposite, result.outputs) : !result.reason)
		fact->remedy = remedy_from_variation(analysis, &setup, &variation);
	return result;
}

static void try_single_work_items(const struct launch_analysis *analysis,
				  struct workaround_fact *fact)
{
	struct launch *single = must(arena_copy(analysis->result_arena,
						analysis_range(analysis, OTHER), sizeof *single));

	if (ndrange_items(single->local, single->dimensions) == 1)
		return;
	for (size_t d = 0; d < single->dimensions; d++)
		single->local[d] = 1;

	struct execution result =
		try_variation(analysis, (struct variation){.range = single}, fact);
	fact->crashes_alone = crashed_or_hung(&result);
	fact->runs_alone = result.outputs;
	/* The size may change what the kernel computes, so running to the end is not enough. */
	if (!analysis->sides[REFERENCE].outputs)
		fact->remedy = (struct remedy){0};
}

void observe_workaround(const struct launch_analysis *analysis, struct workaround_fact *fact)
{
	size_t side = fact->fact.question.variant;

	if (!setup_with_device(analysis, side).target)
		return;
	if (IS_YES(known_unoptimised_build(analysis->facts, analysis->pair, side))) {
		/* The pragma costs less time, and keeps a compiler from some rearrangements. */
		if (!analysis->has_crashed)
			try_variation(analysis, (struct variation){.preamble = NO_CONTRACTION},
				      fact);
		if (!fact->remedy.is_verified)
			try_variation(analysis, (struct variation){.added_flags = OPT_DISABLE},
				      fact);
	} else if (analysis->has_crashed) {
		try_single_work_items(analysis, fact);
	}
	fact->fact.answer = yes_or_no(fact->remedy.is_verified);
}
