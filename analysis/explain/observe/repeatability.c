/*
 * Executes each side repeatedly. A result that varies on one side says nothing about the difference
 * between the sides.
 */
#include "analysis/explain/observe/observe.h"

#define MIN_REPEATS 2
#define MAX_REPEATS 10
/* Repeats beyond the least are made while they have taken less than this. */
#define PATIENCE_NS (200 * NS_PER_MS)

static bool has_changed(const struct launch_analysis *analysis, const struct byte_source *known,
			const struct byte_source *again, struct repeatability_fact *fact)
{
	if (analysis_same(analysis, known, again))
		return false;
	if (!fact->fact.effect)
		fact->fact.effect = analysis_difference(analysis, known, again);
	return true;
}

static void repeat_in_process(const struct launch_analysis *analysis, size_t side,
			      const struct setup *setup, const struct byte_source *known,
			      struct repeatability_fact *fact)
{
	uint64_t began = clock_ns();

	while (fact->repeats[side] < MAX_REPEATS && !fact->is_noisy[side] &&
	       (fact->repeats[side] < MIN_REPEATS || clock_ns() - began < PATIENCE_NS)) {
		SCOPED_ARENA(arena);
		struct execution result = analysis_execute(analysis, setup, NULL, &arena);

		if (!result.outputs)
			return;
		fact->repeats[side]++;
		fact->is_noisy[side] = has_changed(analysis, known, result.outputs, fact);
	}
}

/* What a kernel finds on a stack or beside a buffer is often the same throughout one process. */
static void repeat_in_fresh_process(const struct launch_analysis *analysis, size_t side,
				    const struct setup *setup, const struct byte_source *known,
				    struct repeatability_fact *fact)
{
	SCOPED_ARENA(arena);
	struct execution result =
		analysis_execute(analysis, setup, &(struct variation){.is_isolated = true}, &arena);

	fact->has_second_process[side] = result.outputs;
	fact->varies_by_process[side] =
		result.outputs && has_changed(analysis, known, result.outputs, fact);
}

/* A fresh process costs a build, which a difference of the size of rounding is not worth. */
static bool has_symptom(const struct launch_analysis *analysis)
{
	const struct difference *difference =
		analysis->difference ? analysis->difference : analysis->earlier_difference;

	return difference && !difference_is_slight(difference);
}

static void repeat_other(const struct launch_analysis *analysis, struct repeatability_fact *fact)
{
	const struct side_result *other = &analysis->sides[OTHER];
	struct setup setup = other->setup;

	if (!other->outputs)
		return;
	/* The known result came from the user's own options, which may have loaded a binary. */
	if (setup.side == &analysis->explainer->other)
		setup.side = &analysis->explainer->as_given;
	repeat_in_process(analysis, OTHER, &setup, other->outputs, fact);
	if (!fact->is_noisy[OTHER] && has_symptom(analysis))
		repeat_in_fresh_process(analysis, OTHER, &setup, other->outputs, fact);
}

static void repeat_reference(const struct launch_analysis *analysis,
			     struct repeatability_fact *fact)
{
	SCOPED_ARENA(arena);
	const struct side_result *reference = &analysis->sides[REFERENCE];
	struct setup setup = {reference->setup.target, &analysis->explainer->as_recorded};
	const struct byte_source *first =
		setup.target ? analysis_execute(analysis, &setup, NULL, &arena).outputs : NULL;

	if (!first)
		return;
	repeat_in_process(analysis, REFERENCE, &setup, first, fact);
	if (fact->is_noisy[REFERENCE] || !reference->outputs)
		return;
	/* The application was the other process. */
	fact->has_second_process[REFERENCE] = true;
	fact->varies_by_process[REFERENCE] = has_changed(analysis, reference->outputs, first, fact);
}

void observe_repeatability(const struct launch_analysis *analysis, struct repeatability_fact *fact)
{
	bool is_checked_on_other =
		analysis->check_side.setup.target == analysis->sides[OTHER].setup.target;

	repeat_other(analysis, fact);
	repeat_reference(analysis, fact);
	fact->is_check_side_noisy = fact->is_noisy[is_checked_on_other ? OTHER : REFERENCE];
	if (fact->repeats[REFERENCE] || fact->repeats[OTHER])
		fact->fact.answer =
			yes_or_no(side_varies(fact, REFERENCE) || side_varies(fact, OTHER));
}
