/* Undefined behaviour that Oclgrind does not report, and that gives an optimiser a free hand. */
#include <inttypes.h>

#include "analysis/explain/analysis.h"
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/simulation.h"
#include "analysis/explain/source.h"

const char *aliased_arguments(struct inquiry *inquiry)
{
	const struct command *command = &inquiry->specimen.command;

	for (size_t j = 0; j < command->argument_count; j++)
		for (size_t i = 0; i < j; i++) {
			const struct argument *a = &command->arguments[i],
					      *b = &command->arguments[j];

			if (a->memory && b->memory && a->access == b->access &&
			    a->offset < b->offset + b->size && b->offset < a->offset + a->size)
				return phrase(inquiry, "arguments %zu and %zu share memory", i, j);
		}
	return NULL;
}

static void try_without_restrict(struct inquiry *inquiry, const struct party *suspect)
{
	static const struct variation variation = {
		.preamble = "#define restrict\n#define __restrict\n#define __restrict__\n"};
	const char *aliases = aliased_arguments(inquiry);

	if (!aliases || !source_mentions(inquiry, "restrict"))
		return;
	if (!inquiry_same(inquiry, suspect->outputs,
			  inquiry_outputs(inquiry, &suspect->setup, &variation)))
		raise_doubt(inquiry, phrase(inquiry, "%s, though declared restrict", aliases));
}

/* Oclgrind's optimiser is another LLVM, and can be told what not to assume. */
static void try_optimiser_assumptions(struct inquiry *inquiry)
{
	static const struct {
		const char *flag, *text;
	} assumptions[] = {
		{"-fwrapv", "the result depends on signed integers that overflow"},
		{"-relaxed-aliasing", "the result depends on memory that is used as two types"},
	};
	struct simulation usual = simulate_optimised(inquiry, NULL);

	if (!difference_is_large(
		    inquiry_difference(inquiry, inquiry->simulation->outputs, usual.outputs)))
		return;
	for (size_t i = 0; i < COUNT_OF(assumptions); i++) {
		struct simulation careful = simulate_optimised(inquiry, assumptions[i].flag);

		if (careful.outputs && !inquiry_same(inquiry, usual.outputs, careful.outputs))
			raise_doubt(inquiry, assumptions[i].text);
	}
	if (!inquiry->doubt)
		raise_doubt(inquiry, "Oclgrind's optimiser changes the result too");
}

void note_other_reports(struct inquiry *inquiry)
{
	const struct report *report =
		simulation_find(inquiry_simulation(inquiry), REPORT_OTHER, REPORT_OTHER);

	if (report && !inquiry_has_fault(inquiry))
		raise_doubt(inquiry, phrase(inquiry, "Oclgrind reports at line %" PRIu64 ": %s",
					    report->sites->line, report->title));
}

void try_undefined_behaviour(struct inquiry *inquiry, const struct party *suspect)
{
	try_without_restrict(inquiry, suspect);
	if (!inquiry->doubt)
		try_optimiser_assumptions(inquiry);
	if (inquiry->doubt)
		return;

	const struct trace *trace = analysis_trace(inquiry_analysis(inquiry));
	const struct operation *undefined =
		trace->undefined ? trace->undefined : trace_origin(trace, OPERATION_UNDEFINED);
	if (undefined)
		raise_doubt(inquiry, phrase(inquiry,
					    "the language gives %s at line %" PRIu64
					    " no result for these operands",
					    undefined->expression, undefined->place.line));
}
