#include "analysis/explain/decide/rounding.h"

bool rounding_is_testable(struct decision *decision)
{
	return decision->sides->fact.effect && decision->sides->has_source &&
	       !IS_YES(ask_repeatability(decision, 0));
}

bool differs_by_directed_rounding(struct decision *decision)
{
	return decision->sides->is_expected_file && rounding_is_testable(decision) &&
	       surely_uses(ask_kernel_use(decision, 0), USES_DIRECTED_ROUNDING) &&
	       IS_YES(ask_nearest_rounding(decision, 0));
}

enum freedom traced_freedom(struct decision *decision)
{
	const struct trace_fact *trace = ask_trace(decision, 0);

	return trace->first && !trace->is_uncertain ? freedom_at(trace->first) : FREEDOMS;
}

void add_in_double(struct decision *decision, struct finding *finding)
{
	const struct difference *difference = decision->sides->fact.effect;

	if (!difference || !rounding_is_testable(decision) || decision_blames_program(decision))
		return;
	/* Integers have no rounding error to measure, unless they are known to follow from one. */
	if (finding->cause == CAUSE_UNEXPLAINED && !difference->comparison.differing_floats)
		return;
	if (decision->sides->is_expected_file)
		finding->precision = ask_file_in_double(decision, 0)->precision;
	else
		finding->precision = ask_nearer_side(decision, 0)->precision;
}

static void locate_part(struct decision *decision, struct finding *finding,
			const struct fix_part *part)
{
	const struct trace_fact *trace = ask_trace(decision, 0);

	if (part->origin && !trace->is_uncertain) {
		cite_operation(decision, finding, trace, part->origin);
	} else if (part->site_count) {
		finding->location = part->sites->location;
	} else if (part->bisected.line) {
		finding->location = part->bisected;
	} else if (part->origin) {
		finding->location = part->origin->location;
		finding->is_line_guessed = true;
	}
}

struct finding *conclude_from_fix(struct decision *decision, enum cause cause, enum freedom freedom)
{
	/* The search starts from the trace, so that is asked for first. */
	bool is_traced = traced_freedom(decision) == freedom;
	const struct rounding_fix_fact *fix = ask_rounding_fix(decision, 0);

	for (size_t i = 0; i < fix->part_count; i++) {
		const struct fix_part *part = &fix->parts[i];

		if (part->freedom != freedom)
			continue;

		struct finding *finding = conclude(decision, cause, GRADE_PROVEN, &fix->fact);
		finding->form = ROUNDING_FIXED;
		finding->item = i;
		finding->flags = part->flags;
		finding->remedy = fix->remedy;
		/* Where the shares are too small to measure, the first rounding leads. */
		finding->share = part->remaining;
		if (part->remaining == 0 && is_traced)
			finding->share = 1;
		locate_part(decision, finding, part);
		add_in_double(decision, finding);
		return finding;
	}
	return NULL;
}

bool rounding_remains_plausible(struct decision *decision)
{
	const struct difference *difference = decision->sides->fact.effect;
	bool is_traced = traced_freedom(decision) != FREEDOMS;
	const struct rounding_fix_fact *fix = ask_rounding_fix(decision, 0);

	/* The trace alone is worth a finding, should the time end during the search for a fix. */
	if (IS_YES(fix) || !(IS_NO(fix) || is_traced))
		return false;
	if (decision_found(decision, CAUSE(DENORMALS) | CAUSE(CONTRACTION), GRADE_POSSIBLE))
		return false;

	const struct rounding_reach_fact *reach = ask_rounding_reach(decision, 0);
	bool is_small = !difference->unmeasured && !difference_is_beyond_rounding(difference);
	/* A device, unlike a file, may be a little less accurate than the model of rounding. */
	if (IS_NO(reach))
		return is_small && !reach->is_exact && !decision->sides->is_expected_file;
	return IS_YES(reach) || is_small || is_traced;
}

static enum grade grade_without_fix(struct decision *decision)
{
	const struct traced_operation *first = ask_trace(decision, 0)->first;
	bool can_reach = IS_YES(ask_rounding_reach(decision, 0));

	if (decision->sides->is_expected_file)
		return can_reach ? GRADE_LIKELY : GRADE_POSSIBLE;
	if (traced_freedom(decision) == FREEDOMS)
		return GRADE_POSSIBLE;
	return can_reach || first->sides[REFERENCE].value.leaf ? GRADE_LIKELY : GRADE_POSSIBLE;
}

struct finding *conclude_without_fix(struct decision *decision, enum cause cause)
{
	const struct trace_fact *trace = ask_trace(decision, 0);
	const struct inexact_sites_fact *sites = ask_inexact_sites(decision, 0);
	struct finding *finding = conclude(decision, cause, grade_without_fix(decision), NULL);

	finding->form = traced_freedom(decision) == FREEDOMS ? ROUNDING_PLAUSIBLE : ROUNDING_TRACED;
	finding->location = sites->fact.location;
	finding->is_line_guessed = sites->fact.location.line;
	cite_operation(decision, finding, trace, trace->first);
	cite(decision, finding, &ask_rounding_reach(decision, 0)->fact);
	cite_ruled_out(decision, finding);
	if (ask_rounding_fix(decision, 0)->failure)
		add_gap(decision, &ask_rounding_fix(decision, 0)->fact);
	add_in_double(decision, finding);
	return finding;
}
