/* Opens both sides' code, and caches the trace and the rounding test, which each cost builds. */
#include "analysis/explain/observe/instrumented_pair.h"

#include <inttypes.h>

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
	explainer_show_progress(analysis->explainer, analysis->launch->kernel->name, "tracing");
	if (!trace.reason)
		trace = trace_difference(&instrumented->pair, analysis->result_arena);
	instrumented->trace = must(arena_copy(analysis->scratch, &trace, sizeof trace));
	return instrumented->trace;
}

const struct rounding *instrumented_pair_rounding(struct instrumented_pair *instrumented)
{
	const struct launch_analysis *analysis = instrumented->analysis;
	struct rounding rounding = {ROUNDING_UNKNOWN, NULL};

	if (instrumented->rounding)
		return instrumented->rounding;
	explainer_show_progress(analysis->explainer, analysis->launch->kernel->name,
				"rounding otherwise");
	if (no_values_reason(instrumented))
		rounding.text =
			analysis_printf(analysis, "Whether rounding can do this is not known: %s",
					no_values_reason(instrumented));
	else
		rounding = rounding_explains(&instrumented->pair, analysis->result_arena);
	instrumented->rounding = must(arena_copy(analysis->scratch, &rounding, sizeof rounding));
	return instrumented->rounding;
}
