/* Opens both sides' code, and caches the trace, which costs builds. */
#include "analysis/explain/observe/instrumented_pair.h"

struct instrumented_pair *instrumented_pair_open(const struct launch_analysis *analysis,
						 const struct side_result *reference,
						 const struct side_result *other,
						 const struct difference *difference)
{
	struct instrumented_pair *instrumented =
		must(arena_alloc(analysis->scratch, 1, sizeof *instrumented));

	*instrumented = (struct instrumented_pair){
		analysis,
		{*reference, *other},
		{.outputs = {reference->outputs, other->outputs}, .difference = difference},
		.reason = "no side can be run"};
	for (size_t i = 0; i < SIDE_COUNT; i++)
		if (instrumented->sides[i].setup.target)
			instrumented->pair.codes[i] = code_open(
				analysis->runner, analysis->launch, &instrumented->sides[i].setup,
				analysis->has_program_variables, &instrumented->reason,
				analysis->result_arena);
	if (instrumented_pair_code(instrumented))
		instrumented->reason = NULL;
	return instrumented;
}

struct instrumented_pair *analysis_instrumented_pair(const struct launch_analysis *analysis)
{
	if (!analysis->cache->instrumented)
		analysis->cache->instrumented =
			instrumented_pair_open(analysis, &analysis->sides[REFERENCE],
					       &analysis->sides[OTHER], analysis->difference);
	return analysis->cache->instrumented;
}

const struct code *instrumented_pair_code(const struct instrumented_pair *instrumented)
{
	const struct code *const *codes = instrumented->pair.codes;

	return codes[OTHER] ? codes[OTHER] : codes[REFERENCE];
}

const struct site *instrumented_pair_sites(const struct instrumented_pair *instrumented,
					   size_t *count)
{
	*count = 0;
	return instrumented_pair_code(instrumented)
		       ? code_sites(instrumented_pair_code(instrumented), count)
		       : NULL;
}

static const char *no_values_reason(const struct instrumented_pair *instrumented)
{
	if (instrumented->reason)
		return instrumented->reason;
	if (!instrumented->pair.difference)
		return "one side gave no result";
	return instrumented->pair.difference->unmeasured ? "the capture lacks the recorded values"
							 : NULL;
}

const struct trace *instrumented_pair_trace(struct instrumented_pair *instrumented)
{
	const struct launch_analysis *analysis = instrumented->analysis;
	struct trace trace = {.reason = no_values_reason(instrumented)};

	if (instrumented->trace)
		return instrumented->trace;
	if (!trace.reason)
		trace = trace_difference(&instrumented->pair, analysis->result_arena);
	instrumented->trace = must(arena_copy(analysis->scratch, &trace, sizeof trace));
	return instrumented->trace;
}

struct rounding instrumented_pair_rounding(const struct instrumented_pair *instrumented,
					   const struct input_mover *mover)
{
	const char *reason = no_values_reason(instrumented);

	if (reason)
		return (struct rounding){ROUNDING_UNKNOWN, .reason = reason};
	return rounding_explains(&instrumented->pair, mover, instrumented->analysis->result_arena);
}
