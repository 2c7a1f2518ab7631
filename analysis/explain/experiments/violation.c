/* A result that the specification forbids is no harmless rounding, however small its effect. */
#include <inttypes.h>

#include "analysis/explain/analysis.h"
#include "analysis/explain/experiments/experiments.h"

/* A garbled log begins to differ at a value that nothing has computed. */
const struct operation *credible_violation(const struct trace *trace)
{
	return trace->first && trace->first->class == OPERATION_READ ? NULL : trace->violation;
}

static const char *violation_text(struct inquiry *inquiry, const struct operation *violation)
{
	size_t party = violation->sides[OTHER].conformance == CONFORMANCE_OUTSIDE;
	const struct side_result *result = &violation->sides[party];

	return phrase(inquiry,
		      "On %s, %s at line %" PRIu64 " is outside the specification: it is off by "
		      "%.3g ULP, where that allows %s.",
		      inquiry->parties[party].name, violation->name, violation->place.line,
		      result->error_ulp, result->bound);
}

void report_violation(struct inquiry *inquiry)
{
	struct analysis *analysis = inquiry->analysis;
	const struct operation *violation =
		analysis && analysis->trace ? credible_violation(analysis->trace) : NULL;
	struct finding *finding = NULL;

	if (!violation || inquiry->doubt)
		return;
	for (size_t i = 0; i < inquiry->findings.count; i++) {
		struct finding *own = inquiry->findings.items[i];

		if (own->cause <= CAUSE_MISCOMPILE)
			return;
		if (own->cause >= CAUSE_DENORMALS &&
		    (!finding || own->cause == CAUSE_MATH_ACCURACY))
			finding = own;
	}
	/* What a remedy for rounding removes was no wrong sum or product. */
	if (!finding || (finding->remedy.verified && violation->class == OPERATION_EXACT))
		return;
	finding->verdict = violation_text(inquiry, violation);
	analysis_cite(analysis, finding, violation);
}
