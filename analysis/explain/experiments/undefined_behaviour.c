/*
 * Looks for undefined behaviour that no other experiment reports. Any sign of it clears the
 * compiler.
 */
#include <inttypes.h>

#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/observe/instrumented_pair.h"
#include "analysis/explain/observe/oclgrind.h"
#include "analysis/explain/observe/source_search.h"

const char *aliased_arguments(const struct launch_analysis *analysis)
{
	const struct command *command = &analysis->launch->command;

	for (size_t j = 0; j < command->argument_count; j++)
		for (size_t i = 0; i < j; i++) {
			const struct argument *a = &command->arguments[i],
					      *b = &command->arguments[j];

			if (a->memory && b->memory && a->access == b->access &&
			    a->offset < b->offset + b->size && b->offset < a->offset + a->size)
				return analysis_printf(analysis,
						       "arguments %zu and %zu share memory", i, j);
		}
	return NULL;
}

static void try_without_restrict(const struct launch_analysis *analysis,
				 const struct side_result *suspect)
{
	static const struct variation variation = {
		.preamble = "#define restrict\n#define __restrict\n#define __restrict__\n"};
	const char *aliases = aliased_arguments(analysis);

	if (!aliases || !source_mentions(analysis, "restrict"))
		return;
	if (!analysis_same(analysis, suspect->outputs,
			   analysis_outputs(analysis, &suspect->setup, &variation)))
		note_possible_ub(analysis, analysis_printf(analysis, "%s, though declared restrict",
							   aliases));
}

/* Oclgrind's optimiser is another LLVM, and can be told what not to assume. */
static void try_optimiser_assumptions(const struct launch_analysis *analysis)
{
	static const struct {
		const char *flag, *text;
	} assumptions[] = {
		{"-fwrapv", "the result depends on signed integers that overflow"},
		{"-relaxed-aliasing", "the result depends on memory that is used as two types"},
	};
	struct oclgrind_run usual = oclgrind_rerun_optimised(analysis, NULL);

	if (!difference_is_beyond_rounding(analysis_difference(
		    analysis, analysis->shared->oclgrind->outputs, usual.outputs)))
		return;
	for (size_t i = 0; i < COUNT_OF(assumptions); i++) {
		struct oclgrind_run careful =
			oclgrind_rerun_optimised(analysis, assumptions[i].flag);

		if (careful.outputs && !analysis_same(analysis, usual.outputs, careful.outputs))
			note_possible_ub(analysis, assumptions[i].text);
	}
	if (!analysis->possible_ub)
		note_possible_ub(analysis, "Oclgrind's optimiser changes the result too");
}

void note_other_reports(const struct launch_analysis *analysis)
{
	const struct oclgrind_report *report =
		oclgrind_find_report(analysis_oclgrind_run(analysis), REPORT_OTHER, REPORT_OTHER);

	if (report && !analysis_has_fault(analysis))
		note_possible_ub(analysis,
				 analysis_printf(analysis,
						 "Oclgrind reports at line %" PRIu64 ": %s",
						 report->entities->line, report->title));
}

void try_undefined_behaviour(const struct launch_analysis *analysis,
			     const struct side_result *suspect)
{
	try_without_restrict(analysis, suspect);
	if (!analysis->possible_ub)
		try_optimiser_assumptions(analysis);
	if (analysis->possible_ub)
		return;

	const struct trace *trace = instrumented_pair_trace(analysis_instrumented_pair(analysis));
	const struct traced_operation *undefined =
		trace->undefined ? trace->undefined : trace_origin(trace, OPERATION_UNDEFINED);
	if (undefined)
		note_possible_ub(analysis,
				 analysis_printf(analysis,
						 "the language gives %s at line %" PRIu64
						 " no result for these operands",
						 undefined->expression, undefined->location.line));
}
