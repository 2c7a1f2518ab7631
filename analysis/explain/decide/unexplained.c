/* Gathers what is known about a crash or a difference when no experiment has found its cause. */
#include "analysis/explain/decide/broken_assumption.h"
#include "analysis/explain/decide/rounding.h"
#include "analysis/explain/decide/traced.h"

static struct finding *conclude_unexplained(struct decision *decision, enum unexplained_form form)
{
	struct finding *finding =
		conclude(decision, CAUSE_UNEXPLAINED, GRADE_POSSIBLE, &decision->sides->fact);

	finding->form = form;
	for (size_t i = 0; i < decision->doubts.count; i++) {
		cite(decision, finding, decision->doubts.items[i]);
		if (!finding->location.line)
			finding->location = decision->doubts.items[i]->location;
	}
	finding->is_line_guessed = finding->location.line;
	return finding;
}

static void cite_workaround(struct decision *decision, struct finding *finding, size_t side)
{
	cite(decision, finding, &ask_unoptimised_build(decision, side)->fact);

	const struct workaround_fact *workaround = ask_workaround(decision, side);
	cite(decision, finding, &workaround->fact);
	finding->remedy = workaround->remedy;
}

static struct finding *describe_crash(struct decision *decision)
{
	struct finding *finding = conclude_unexplained(decision, UNEXPLAINED_CRASH);

	cite(decision, finding, &ask_last_words(decision, 0)->fact);
	cite_workaround(decision, finding, OTHER);
	return finding;
}

/* The side that gives the opposite side's result without the optimiser, or SIDE_COUNT. */
static size_t side_mended_unoptimised(struct decision *decision)
{
	for (size_t side = SIDE_COUNT; side--;) {
		const struct unoptimised_build_fact *unoptimised =
			ask_unoptimised_build(decision, side);

		if (IS_YES(unoptimised) && unoptimised->matches_opposite)
			return side;
	}
	return SIDE_COUNT;
}

static void point_at_wrong_elements(struct decision *decision, struct finding *finding)
{
	const struct wrong_elements_fact *elements = ask_wrong_elements(decision, 0);

	cite(decision, finding, &elements->fact);
	if (finding->location.line || !elements->fact.location.line)
		return;
	finding->location = elements->fact.location;
	finding->is_line_guessed = true;
}

/* Returns NULL if a cause turns up after all. */
static struct finding *describe_difference(struct decision *decision)
{
	const struct rounding_reach_fact *reach = ask_rounding_reach(decision, 0);
	const struct trace_fact *trace = ask_trace(decision, 0);
	bool is_gross =
		difference_is_beyond_rounding(decision->sides->fact.effect) && !IS_YES(reach);
	size_t known = decision->findings.count;

	if (is_gross && keeps_to_defined_operations(decision, trace) &&
	    !keeps_assumptions(decision) && decision->findings.count > known)
		return NULL;

	size_t mended = is_gross ? side_mended_unoptimised(decision) : SIDE_COUNT;
	enum unexplained_form form = IS_NO(reach) ? UNEXPLAINED_BEYOND_ROUNDING : UNEXPLAINED_PLAIN;
	if (decision->doubts.count)
		form = UNEXPLAINED_DOUBT;
	else if (mended != SIDE_COUNT)
		form = UNEXPLAINED_OPTIMISER;

	struct finding *finding = conclude_unexplained(decision, form);
	/* A trace of one side lists the roundings that it could choose, which are then no lead. */
	if (!trace->is_uncertain || !IS_NO(reach))
		cite_operation(decision, finding, trace, trace->first);
	if (is_gross || IS_NO(reach)) {
		point_at_wrong_elements(decision, finding);
		cite(decision, finding, &ask_opinions(decision, 0)->fact);
	}
	if (mended != SIDE_COUNT)
		cite_workaround(decision, finding, mended);
	cite(decision, finding, &reach->fact);
	if (decision->sides->is_expected_file) {
		cite(decision, finding, &ask_inherited_rounding(decision, 0)->fact);
		cite(decision, finding, &ask_unused_arguments(decision, 0)->fact);
	}
	add_in_double(decision, finding);
	return finding;
}

static void describe_directed_rounding(struct decision *decision)
{
	const struct nearest_rounding_fact *nearest = ask_nearest_rounding(decision, 0);
	struct finding *finding = conclude_unexplained(decision, UNEXPLAINED_DIRECTED_ROUNDING);

	cite(decision, finding, &nearest->fact);
	finding->location = nearest->fact.location;
	finding->is_line_guessed = false;
	finding->remedy = nearest->remedy;
}

void decide_unexplained(struct decision *decision)
{
	const struct repeatability_fact *noise = ask_repeatability(decision, 0);
	const struct difference *difference = decision->sides->fact.effect;
	struct finding *finding;

	if (differs_by_directed_rounding(decision)) {
		describe_directed_rounding(decision);
		return;
	}
	if (decision->sides->crash)
		finding = describe_crash(decision);
	else if (noise->fact.effect &&
		 !difference_is_rounding_beside(noise->fact.effect, difference))
		finding = conclude_unexplained(decision, UNEXPLAINED_NOISE);
	else
		finding = describe_difference(decision);
	if (!finding)
		return;
	cite(decision, finding, &noise->fact);
	cite_ruled_out(decision, finding);
}
