/* Computes the launch in double, and measures both sides against that result. */
#include "analysis/explain/observe/instrumented_pair.h"
#include "analysis/explain/observe/observe.h"

static bool has_doubles(const struct target *target)
{
	return target && target->device.double_fp_config;
}

/* The recorded program on some other device; Oclgrind, being slow, comes last. */
static const struct code *open_fallback(const struct launch_analysis *analysis)
{
	struct explainer *explainer = analysis->explainer;
	struct setup *setup = must(arena_alloc(analysis->scratch, 1, sizeof *setup));
	const char *reason;

	for (size_t i = 0; i < SIDE_COUNT; i++)
		if (has_doubles(analysis->sides[i].setup.target))
			return NULL;
	for (size_t i = 0; i < explainer->catalog.count; i++)
		if (has_doubles(&explainer->catalog.targets[i]) &&
		    (!setup->target || setup->target == explainer->oclgrind_target))
			*setup = (struct setup){&explainer->catalog.targets[i],
						analysis->check_side.setup.side};
	return code_open(analysis->runner, analysis->launch, setup, analysis->has_program_variables,
			 &reason, analysis->scratch);
}

/* NULL if the kernel has no floats, or its source or the recorded values are not known. */
static const struct precision *measure(const struct launch_analysis *analysis)
{
	if (!analysis->difference || analysis->difference->unmeasured)
		return NULL;

	const struct instrumented_pair *instrumented = analysis_instrumented_pair(analysis);
	if (instrumented->reason)
		return NULL;
	return precision_measure(&instrumented->pair, open_fallback(analysis),
				 analysis->result_arena);
}

void observe_file_in_double(const struct launch_analysis *analysis,
			    struct file_in_double_fact *fact)
{
	fact->precision = measure(analysis);
	if (!fact->precision || fact->precision->reason)
		return;
	fact->fact.answer = yes_or_no(fact->precision->matches_reference);
	fact->is_due_to_literals = fact->precision->is_due_to_literals;
}

void observe_nearer_side(const struct launch_analysis *analysis, struct nearer_side_fact *fact)
{
	fact->precision = measure(analysis);
	if (fact->precision && !fact->precision->reason)
		fact->fact.answer = yes_or_no(fact->precision->nearer >= 0);
}
