/*
 * Executes each side repeatedly. A result that varies on one side says nothing about the difference
 * between the sides.
 */
#include "analysis/explain/experiments/experiments.h"
#include "lib/base/clock.h"

#define MIN_REPEATS 2
#define MAX_REPEATS 10
/* Repeats beyond the least are made while they have taken less than this. */
#define PATIENCE_NS (200 * NS_PER_MS)

static bool is_noisy(const struct launch_analysis *analysis, const struct setup *setup,
		     const struct byte_source *known)
{
	uint64_t began = clock_ns();

	for (unsigned i = 0; known && i < MAX_REPEATS; i++) {
		SCOPED_ARENA(arena);

		if (i >= MIN_REPEATS && clock_ns() - began > PATIENCE_NS)
			break;

		struct execution result = analysis_execute(analysis, setup, NULL, &arena);
		if (!result.outputs)
			break;
		if (analysis_same(analysis, known, result.outputs))
			continue;
		if (!analysis->noise)
			analysis->noise = analysis_difference(analysis, known, result.outputs);
		return true;
	}
	return false;
}

/* A device that no longer gives the recorded result cannot stand for the recording. */
static void repeat_reference(const struct launch_analysis *analysis)
{
	struct side_result *reference = &analysis->sides[REFERENCE];
	struct setup setup = {reference->setup.target, &analysis->explainer->as_recorded};
	struct execution result = analysis_execute(analysis, &setup, NULL, analysis->scratch);

	reference->is_noisy = is_noisy(analysis, &setup, result.outputs);
	if (reference->is_noisy || !reference->outputs ||
	    analysis_same(analysis, reference->outputs, result.outputs))
		return;
	reference->setup.target = NULL;
	if (result.reason)
		add_ruled_out(analysis, "The launch cannot be run again as recorded: %s",
			      result.reason);
	else
		add_ruled_out(analysis,
			      "Run again as recorded, the launch steadily gives another result "
			      "than it did in the application");
}

void try_repeating(const struct launch_analysis *analysis)
{
	struct side_result *other = &analysis->sides[OTHER], *check_side = &analysis->check_side;
	struct setup setup = other->setup;

	/* It is known by what the user's own options gave, which may have loaded a binary. */
	if (setup.side == &analysis->explainer->other)
		setup.side = &analysis->explainer->as_given;
	other->is_noisy = is_noisy(analysis, &setup, other->outputs);
	if (analysis->sides[REFERENCE].setup.target)
		repeat_reference(analysis);
	else if (!analysis_has_expected_file(analysis))
		add_ruled_out(analysis,
			      "The recording device is not here, so only %s could be varied",
			      other->name);
	check_side->is_noisy =
		analysis->sides[check_side->setup.target == other->setup.target ? OTHER : REFERENCE]
			.is_noisy;
	if (!other->is_noisy && !analysis->sides[REFERENCE].is_noisy && other->outputs)
		add_ruled_out(analysis, "Repeated runs give the same bits");
}
