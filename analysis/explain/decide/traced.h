/* What several rules read from a trace. */
#pragma once

#include "analysis/explain/decide/decide.h"

/*
 * Cites the trace, and gives the finding the line and values of one of its operations. If that is
 * NULL, the finding gets whatever line the trace has found instead.
 */
void cite_operation(struct decision *decision, struct finding *finding,
		    const struct trace_fact *trace, const struct traced_operation *operation);
/* Whether the sides are seen to part at an operation that each may do as it does. */
bool trace_begins_lawfully(const struct trace_fact *trace);
