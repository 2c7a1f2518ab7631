/*
 * Reports a result that the specification forbids, which is not harmless rounding however small its
 * effect.
 */
#include <inttypes.h>

#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/observe/instrumented_pair.h"

/* A garbled log begins to differ at a value that nothing has computed. */
const struct traced_operation *reliable_violation(const struct trace *trace)
{
	return trace->first && trace->first->class == OPERATION_READ ? NULL : trace->violation;
}

static const char *violation_text(const struct launch_analysis *analysis,
				  const struct traced_operation *violation)
{
	size_t side = violation->sides[OTHER].conformance == CONFORMANCE_OUTSIDE;
	const struct operation_result *result = &violation->sides[side];

	return analysis_printf(analysis,
			       "On %s, %s at line %" PRIu64
			       " is outside the specification: it is off by "
			       "%.3g ULP, where that allows %s.",
			       analysis->sides[side].name, violation->name,
			       violation->location.line, result->error_ulp, result->bound);
}

void report_violation(const struct launch_analysis *analysis)
{
	struct instrumented_pair *facts = analysis->cache->instrumented;
	const struct traced_operation *violation =
		facts && facts->trace ? reliable_violation(facts->trace) : NULL;
	struct finding *finding = NULL;

	if (!violation || analysis->possible_ub)
		return;
	for (size_t i = 0; i < analysis->findings.count; i++) {
		struct finding *own = analysis->findings.items[i];

		if (own->cause <= CAUSE_MISCOMPILE)
			return;
		if (own->cause >= CAUSE_DENORMALS &&
		    (!finding || own->cause == CAUSE_MATH_ACCURACY))
			finding = own;
	}
	/* What a remedy for rounding removes was no wrong sum or product. */
	if (!finding || (finding->remedy.verified && violation->class == OPERATION_EXACT))
		return;
	finding->summary = violation_text(analysis, violation);
	instrumented_pair_cite_operation(facts, finding, violation);
}
