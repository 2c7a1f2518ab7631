#include "analysis/explain/decide/traced.h"

void cite_operation(struct decision *decision, struct finding *finding,
		    const struct trace_fact *trace, const struct traced_operation *operation)
{
	const struct source_location *line = trace->retyped ? trace->retyped : trace->log_sensitive;

	if (operation)
		line = &operation->location;
	if (!line)
		return;
	cite(decision, finding, &trace->fact);
	finding->location = *line;
	finding->operation = operation;
	/* A violation was seen on the side that made it, whichever operation the sides part at. */
	finding->is_line_guessed = trace->is_uncertain && !operation_is_violation(operation);
}

bool trace_begins_lawfully(const struct trace_fact *trace)
{
	return trace->first && !trace->violation && !trace->is_uncertain && !trace->log_sensitive &&
	       trace->first->class <= OPERATION_REGROUPED;
}
