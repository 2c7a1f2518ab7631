/* Follows a work-item on both sides, to the operations at which they part. */
#include "analysis/explain/observe/instrumented_pair.h"
#include "analysis/explain/observe/observe.h"

void observe_trace(const struct launch_analysis *analysis, struct trace_fact *fact)
{
	const struct trace *trace = instrumented_pair_trace(analysis_instrumented_pair(analysis));

	fact->undefined = trace->undefined;
	fact->log_sensitive = trace->log_sensitive;
	fact->retyped = trace->retyped;
	fact->violation = trace->violation;
	fact->fact.answer = yes_or_no(trace->first);
	if (!trace->first)
		return;
	fact->first = trace->first;
	fact->is_uncertain = trace->is_uncertain;
	fact->amplifier = trace->amplifier;
	for (size_t i = 0; i < trace->origin_count; i++)
		*APPEND(analysis->result_arena, fact->origins, fact->origin_count) =
			*trace->origins[i];
	/* A garbled log begins to differ at a value that nothing has computed. */
	if (trace->first->class == OPERATION_READ)
		fact->violation = NULL;
}
