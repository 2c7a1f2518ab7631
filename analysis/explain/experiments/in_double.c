/*
 * Computes the launch in double, to see which side is nearer, and whether a file of --expect holds
 * that result.
 */
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/observe/instrumented_pair.h"

/* Time for two builds and their runs. */
#define MIN_TIME_NS (10 * NS_PER_S)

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

/* NULL where it would say nothing: the result is not one of arithmetic alone. */
static const struct precision *precision_of(const struct launch_analysis *analysis)
{
	if (!analysis->difference || analysis->difference->unmeasured || !analysis->texts.count ||
	    analysis->noise || analysis_has_fault(analysis))
		return NULL;

	struct instrumented_pair *facts = analysis_instrumented_pair(analysis);
	if (!facts->precision && !facts->reason)
		facts->precision = precision_measure(&facts->pair, open_fallback(analysis),
						     analysis->result_arena);
	return facts->precision;
}

static bool explains_file(const struct launch_analysis *analysis, const struct precision *precision)
{
	return analysis_has_expected_file(analysis) && precision && precision->matches_reference;
}

/* If other roundings do not reach that far, a compiler may just be right in double alone. */
static bool is_certain(const struct launch_analysis *analysis, const struct precision *precision)
{
	return precision->is_due_to_literals ||
	       instrumented_pair_rounding(analysis_instrumented_pair(analysis))->answer <
		       ROUNDING_CANNOT;
}

void try_higher_precision(const struct launch_analysis *analysis)
{
	const struct precision *precision =
		analysis_has_expected_file(analysis) ? precision_of(analysis) : NULL;

	if (!explains_file(analysis, precision))
		return;

	bool is_guess = !is_certain(analysis, precision);
	struct finding *finding =
		add_finding(analysis, CAUSE_MATH_ACCURACY,
			    is_guess ? "Rounding, perhaps of constants, may explain the difference "
				       "from the file."
				     : "Rounding explains the difference from the file.");
	finding->is_guess = is_guess;
	add_evidence(analysis, finding, "Computed in double, the kernel gives what the file holds");
	if (is_guess)
		add_evidence(
			analysis, finding, "%s",
			instrumented_pair_rounding(analysis_instrumented_pair(analysis))->text);
	finding->remedy.text = "Compare with a tolerance, or compute in double.";
}

/* Between two devices it only adds to a known cause, so the causes of other kernels come first. */
static bool has_time_to_spare(const struct launch_analysis *analysis)
{
	const struct explainer *explainer = analysis->explainer;

	return clock_ns() - explainer->began_ns < explainer->settings.budget_ns / 2 &&
	       runner_time_left(analysis->runner) >= MIN_TIME_NS;
}

static bool is_about_rounding(const struct finding *finding)
{
	return finding->cause == CAUSE_WORK_GROUP_SIZE || finding->cause >= CAUSE_BUILD_FLAG;
}

void measure_in_double(const struct launch_analysis *analysis)
{
	if (!analysis_has_expected_file(analysis) && !has_time_to_spare(analysis))
		return;
	for (size_t i = 0; i < analysis->findings.count; i++) {
		struct finding *finding = analysis->findings.items[i];

		if (finding->difference != analysis->difference || !is_about_rounding(finding))
			continue;
		finding->precision = precision_of(analysis);
		if (finding->cause == CAUSE_MATH_ACCURACY &&
		    explains_file(analysis, finding->precision))
			finding->is_guess &= !is_certain(analysis, finding->precision);
		return;
	}
}
