#include "analysis/explain/analysis.h"

#include <inttypes.h>

struct analysis *analysis_open(struct inquiry *inquiry, const struct party *reference,
			       const struct party *other, const struct difference *difference)
{
	struct analysis *analysis = must(arena_alloc(&inquiry->scratch, 1, sizeof *analysis));

	*analysis = (struct analysis){
		inquiry,
		{*reference, *other},
		{.outputs = {reference->outputs, other->outputs}, .difference = difference},
		.obstacle = "no side can be run"};
	for (size_t i = 0; i < PARTIES; i++)
		if (analysis->parties[i].setup.target)
			analysis->dispute.codes[i] = code_open(
				inquiry->lab, &inquiry->specimen, &analysis->parties[i].setup,
				inquiry->has_state, &analysis->obstacle, inquiry->keep);
	if (analysis_code(analysis))
		analysis->obstacle = NULL;
	else
		admit_gap(inquiry, "reading the source", analysis->obstacle);
	return analysis;
}

struct analysis *inquiry_analysis(struct inquiry *inquiry)
{
	if (!inquiry->analysis)
		inquiry->analysis = analysis_open(inquiry, &inquiry->parties[REFERENCE],
						  &inquiry->parties[OTHER], inquiry->difference);
	return inquiry->analysis;
}

const struct code *analysis_code(const struct analysis *analysis)
{
	const struct code *const *codes = analysis->dispute.codes;

	return codes[OTHER] ? codes[OTHER] : codes[REFERENCE];
}

const struct site *analysis_sites(const struct analysis *analysis, size_t *count)
{
	*count = 0;
	return analysis_code(analysis) ? code_sites(analysis_code(analysis), count) : NULL;
}

static const char *why_not(const struct analysis *analysis)
{
	if (analysis->obstacle)
		return analysis->obstacle;
	if (!analysis->dispute.difference)
		return "one side gave no result";
	return analysis->dispute.difference->unmeasured ? "the capture lacks the recorded values"
							: NULL;
}

const struct trace *analysis_trace(struct analysis *analysis)
{
	struct inquiry *inquiry = analysis->inquiry;
	struct trace trace = {.obstacle = why_not(analysis)};

	if (analysis->trace)
		return analysis->trace;
	study_report(inquiry->study, inquiry->specimen.kernel->name, "tracing");
	if (!trace.obstacle)
		trace = trace_difference(&analysis->dispute, inquiry->keep);
	return analysis->trace = must(arena_copy(&inquiry->scratch, &trace, sizeof trace));
}

const struct rounding *analysis_rounding(struct analysis *analysis)
{
	struct inquiry *inquiry = analysis->inquiry;
	struct rounding rounding = {ROUNDING_UNKNOWN, NULL};

	if (analysis->rounding)
		return analysis->rounding;
	study_report(inquiry->study, inquiry->specimen.kernel->name, "rounding otherwise");
	if (why_not(analysis))
		rounding.text = phrase(inquiry, "Whether rounding can do this is not known: %s",
				       why_not(analysis));
	else
		rounding = rounding_explains(&analysis->dispute, inquiry->keep);
	rounding.text = capitalised(inquiry, rounding.text);
	return analysis->rounding = must(arena_copy(&inquiry->scratch, &rounding, sizeof rounding));
}

void analysis_cite(struct analysis *analysis, struct finding *finding,
		   const struct operation *operation)
{
	const struct trace *trace = analysis_trace(analysis);
	struct inquiry *inquiry = analysis->inquiry;

	if (!operation && trace->sensitive) {
		finding->place = *trace->sensitive;
		testify(inquiry, finding, "The difference goes when line %" PRIu64 " is watched",
			trace->sensitive->line);
	}
	if (!operation && trace->retyped) {
		finding->place = *trace->retyped;
		testify(inquiry, finding,
			"The sides part at line %" PRIu64
			", which they compute in different precisions",
			trace->retyped->line);
	}
	if (!operation)
		return;
	finding->place = operation->place;
	finding->operation = operation;
	for (size_t i = 0; i < PARTIES; i++)
		finding->sides[i] = analysis->parties[i].name;
	if (trace->amplifier && trace->amplifier != operation && operation == trace->first)
		testify(inquiry, finding,
			"It grows at line %" PRIu64 ", where %s comes out otherwise",
			trace->amplifier->place.line, trace->amplifier->expression);
}
