/* Looks for undefined behaviour that only an optimiser exposes, by withdrawing its assumptions. */
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/oclgrind/oclgrind.h"
#include "analysis/explain/observe/source_search.h"

static bool find_overlap(const struct command *command, uint64_t arguments[2])
{
	for (size_t j = 0; j < command->argument_count; j++)
		for (size_t i = 0; i < j; i++) {
			const struct argument *a = &command->arguments[i],
					      *b = &command->arguments[j];

			if (!a->memory || !b->memory || a->access != b->access ||
			    a->offset >= b->offset + b->size || b->offset >= a->offset + a->size)
				continue;
			arguments[0] = i;
			arguments[1] = j;
			return true;
		}
	return false;
}

static bool breaks_restrict(const struct launch_analysis *analysis,
			    struct broken_assumption_fact *fact)
{
	static const struct variation without = {
		.preamble = "#define restrict\n#define __restrict\n#define __restrict__\n"};
	static const char *const spellings[] = {"restrict", "__restrict", "__restrict__"};

	if (!find_overlap(&analysis->launch->command, fact->arguments) ||
	    !kernel_may_use(analysis, USES_RESTRICT))
		return false;

	/* A side that cannot be executed may be the one that relies on the word. */
	struct tested_fix tested = fix_try_on_both(analysis, &without);
	if (analysis->sides[REFERENCE].setup.target && !tested.reason &&
	    !tested.has_effect[REFERENCE] && !tested.has_effect[OTHER])
		return false;

	const struct setup *setup = &analysis->check_side.setup;
	fact->fact.effect =
		analysis_difference(analysis, analysis_outputs(analysis, setup, &without),
				    analysis_outputs(analysis, setup, NULL));
	if (tested.agreement != AGREEMENT_NONE)
		fact->remedy = remedy_from_fix(analysis, &tested);
	for (size_t i = 0; i < COUNT_OF(spellings) && !fact->fact.location.line; i++)
		fact->fact.location = source_find(analysis, spellings[i], false);
	fact->assumption = ASSUMPTION_RESTRICT;
	return true;
}

/* Oclgrind's optimiser is another LLVM, and can be told what not to assume. */
static bool misleads_oclgrind(const struct launch_analysis *analysis,
			      struct broken_assumption_fact *fact)
{
	static const char *const withdrawing_flags[ASSUMPTIONS] = {
		[ASSUMPTION_NO_OVERFLOW] = "-fwrapv",
		[ASSUMPTION_ONE_TYPE] = "-relaxed-aliasing",
	};
	const struct byte_source *unoptimised = analysis_oclgrind_run(analysis)->outputs;
	const struct byte_source *usual =
		unoptimised ? oclgrind_rerun_optimised(analysis, NULL).outputs : NULL;

	fact->fact.effect = analysis_difference(analysis, unoptimised, usual);
	if (!difference_is_beyond_rounding(fact->fact.effect))
		return false;
	for (enum assumption at = 0; at < ASSUMPTIONS && !fact->assumption; at++) {
		const struct byte_source *careful =
			withdrawing_flags[at]
				? oclgrind_rerun_optimised(analysis, withdrawing_flags[at]).outputs
				: NULL;

		if (analysis_agreement(analysis, unoptimised, careful) != AGREEMENT_NONE)
			fact->assumption = at;
	}
	return true;
}

void observe_broken_assumption(const struct launch_analysis *analysis,
			       struct broken_assumption_fact *fact)
{
	if (fact->fact.question.variant == ASSUMPTION_RESTRICT)
		fact->fact.answer = yes_or_no(breaks_restrict(analysis, fact));
	else if (breaks_restrict(analysis, fact) || misleads_oclgrind(analysis, fact))
		fact->fact.answer = ANSWER_YES;
	else if (analysis_oclgrind_run(analysis)->outputs)
		fact->fact.answer = ANSWER_NO;
}
