/* Opens both sides' code, and caches the trace and the rounding test, which each cost builds. */
#include "analysis/explain/observe/instrumented_pair.h"

#include <inttypes.h>

struct instrumented_pair *instrumented_pair_open(struct launch_analysis *analysis,
						 const struct side_result *reference,
						 const struct side_result *other,
						 const struct difference *difference)
{
	struct instrumented_pair *facts = must(arena_alloc(&analysis->scratch, 1, sizeof *facts));

	*facts = (struct instrumented_pair){
		analysis,
		{*reference, *other},
		{.outputs = {reference->outputs, other->outputs}, .difference = difference},
		.reason = "no side can be run"};
	for (size_t i = 0; i < SIDE_COUNT; i++)
		if (facts->sides[i].setup.target)
			facts->pair.codes[i] =
				code_open(analysis->runner, &analysis->launch,
					  &facts->sides[i].setup, analysis->has_program_variables,
					  &facts->reason, analysis->result_arena);
	if (instrumented_pair_code(facts))
		facts->reason = NULL;
	else
		note_skipped(analysis, "reading the source", facts->reason);
	return facts;
}

struct instrumented_pair *analysis_instrumented_pair(struct launch_analysis *analysis)
{
	if (!analysis->facts)
		analysis->facts =
			instrumented_pair_open(analysis, &analysis->sides[REFERENCE],
					       &analysis->sides[OTHER], analysis->difference);
	return analysis->facts;
}

const struct code *instrumented_pair_code(const struct instrumented_pair *facts)
{
	const struct code *const *codes = facts->pair.codes;

	return codes[OTHER] ? codes[OTHER] : codes[REFERENCE];
}

const struct site *instrumented_pair_sites(const struct instrumented_pair *facts, size_t *count)
{
	*count = 0;
	return instrumented_pair_code(facts) ? code_sites(instrumented_pair_code(facts), count)
					     : NULL;
}

static const char *no_values_reason(const struct instrumented_pair *facts)
{
	if (facts->reason)
		return facts->reason;
	if (!facts->pair.difference)
		return "one side gave no result";
	return facts->pair.difference->unmeasured ? "the capture lacks the recorded values" : NULL;
}

const struct trace *instrumented_pair_trace(struct instrumented_pair *facts)
{
	struct launch_analysis *analysis = facts->analysis;
	struct trace trace = {.reason = no_values_reason(facts)};

	if (facts->trace)
		return facts->trace;
	explainer_show_progress(analysis->explainer, analysis->launch.kernel->name, "tracing");
	if (!trace.reason)
		trace = trace_difference(&facts->pair, analysis->result_arena);
	facts->trace = must(arena_copy(&analysis->scratch, &trace, sizeof trace));
	return facts->trace;
}

const struct rounding *instrumented_pair_rounding(struct instrumented_pair *facts)
{
	struct launch_analysis *analysis = facts->analysis;
	struct rounding rounding = {ROUNDING_UNKNOWN, NULL};

	if (facts->rounding)
		return facts->rounding;
	explainer_show_progress(analysis->explainer, analysis->launch.kernel->name,
				"rounding otherwise");
	if (no_values_reason(facts))
		rounding.text =
			analysis_printf(analysis, "Whether rounding can do this is not known: %s",
					no_values_reason(facts));
	else
		rounding = rounding_explains(&facts->pair, analysis->result_arena);
	rounding.text = capitalised(analysis, rounding.text);
	facts->rounding = must(arena_copy(&analysis->scratch, &rounding, sizeof rounding));
	return facts->rounding;
}

void instrumented_pair_cite_operation(struct instrumented_pair *facts, struct finding *finding,
				      const struct traced_operation *operation)
{
	const struct trace *trace = instrumented_pair_trace(facts);
	struct launch_analysis *analysis = facts->analysis;

	if (!operation && trace->log_sensitive) {
		finding->location = *trace->log_sensitive;
		add_evidence(analysis, finding,
			     "The difference goes when line %" PRIu64 " is watched",
			     trace->log_sensitive->line);
	}
	if (!operation && trace->retyped) {
		finding->location = *trace->retyped;
		add_evidence(analysis, finding,
			     "The sides part at line %" PRIu64
			     ", which they compute in different precisions",
			     trace->retyped->line);
	}
	if (!operation)
		return;
	finding->location = operation->location;
	finding->operation = operation;
	for (size_t i = 0; i < SIDE_COUNT; i++)
		finding->sides[i] = facts->sides[i].name;
	if (trace->amplifier && trace->amplifier != operation && operation == trace->first)
		add_evidence(analysis, finding,
			     "It grows at line %" PRIu64 ", where %s comes out otherwise",
			     trace->amplifier->location.line, trace->amplifier->expression);
}
