/* One side flushes denormals to zero, and the other keeps them. */
#include "analysis/explain/decide/rounding.h"

static bool is_only_flushed(const struct difference *difference)
{
	const struct comparison *comparison = &difference->comparison;

	return comparison->flushed && comparison->flushed == comparison->differing_values;
}

static struct finding *conclude_flushed(struct decision *decision)
{
	const struct trace_fact *trace = ask_trace(decision, 0);
	struct finding *finding = conclude(decision, CAUSE_DENORMALS, GRADE_LIKELY, NULL);

	finding->form = ROUNDING_FLUSHED;
	for (size_t i = 0; i < trace->origin_count && !finding->operation; i++)
		if (freedom_at(&trace->origins[i]) == FREEDOM_DENORMALS)
			cite_operation(decision, finding, trace, &trace->origins[i]);
	if (!finding->operation) {
		finding->location = ask_differing_store(decision, 0)->fact.location;
		finding->is_line_guessed = finding->location.line;
	}
	return finding;
}

void decide_denormals(struct decision *decision)
{
	if (!rounding_is_testable(decision))
		return;

	struct finding *finding = conclude_from_fix(decision, CAUSE_DENORMALS, FREEDOM_DENORMALS);
	if (IS_NO(ask_rounding_fix(decision, 0)) && is_only_flushed(decision->sides->fact.effect))
		finding = conclude_flushed(decision);
	else if (traced_freedom(decision) == FREEDOM_DENORMALS &&
		 rounding_remains_plausible(decision))
		finding = conclude_without_fix(decision, CAUSE_DENORMALS);
	if (finding)
		cite(decision, finding, &ask_flushing(decision, 0)->fact);
}
