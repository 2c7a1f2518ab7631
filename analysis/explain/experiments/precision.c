/* Runs the launch in double, to see which side is nearer and whether a file is that result. */
#include "analysis/explain/analysis.h"
#include "analysis/explain/experiments/experiments.h"

/* Time for two builds and their runs. */
#define LEAST_TIME_NS (10 * NS_PER_S)

static bool has_doubles(const struct target *target)
{
	return target && target->device.double_fp_config;
}

/* The recorded program on some other device; Oclgrind, being slow, comes last. */
static const struct code *open_stand_in(struct inquiry *inquiry)
{
	struct study *study = inquiry->study;
	struct setup *setup = must(arena_alloc(&inquiry->scratch, 1, sizeof *setup));
	const char *obstacle;

	for (size_t i = 0; i < PARTIES; i++)
		if (has_doubles(inquiry->parties[i].setup.target))
			return NULL;
	for (size_t i = 0; i < study->catalog.count; i++)
		if (has_doubles(&study->catalog.targets[i]) &&
		    (!setup->target || setup->target == study->simulator))
			*setup = (struct setup){&study->catalog.targets[i],
						inquiry->home.setup.side};
	return code_open(inquiry->lab, &inquiry->specimen, setup, inquiry->has_state, &obstacle,
			 &inquiry->scratch);
}

/* NULL where it would say nothing: the result is not one of arithmetic alone. */
static const struct precision *precision_of(struct inquiry *inquiry)
{
	if (!inquiry->difference || inquiry->difference->unmeasured || !inquiry->texts.count ||
	    inquiry->noise || inquiry_has_fault(inquiry))
		return NULL;

	struct analysis *analysis = inquiry_analysis(inquiry);
	if (!analysis->precision && !analysis->obstacle)
		analysis->precision = precision_measure(&analysis->dispute, open_stand_in(inquiry),
							inquiry->keep);
	return analysis->precision;
}

static bool explains_file(const struct inquiry *inquiry, const struct precision *precision)
{
	return inquiry_has_expectation(inquiry) && precision && precision->is_reference;
}

/* If other roundings do not reach that far, a compiler may just be right in double alone. */
static bool is_certain(struct inquiry *inquiry, const struct precision *precision)
{
	return precision->is_due_to_literals ||
	       analysis_rounding(inquiry_analysis(inquiry))->verdict < ROUNDING_CANNOT;
}

void try_higher_precision(struct inquiry *inquiry)
{
	const struct precision *precision =
		inquiry_has_expectation(inquiry) ? precision_of(inquiry) : NULL;

	if (!explains_file(inquiry, precision))
		return;

	bool is_guess = !is_certain(inquiry, precision);
	struct finding *finding =
		conclude(inquiry, CAUSE_MATH_ACCURACY,
			 is_guess ? "Rounding, perhaps of constants, may explain the difference "
				    "from the file."
				  : "Rounding explains the difference from the file.");
	finding->is_guess = is_guess;
	testify(inquiry, finding, "Computed in double, the kernel gives what the file holds");
	if (is_guess)
		testify(inquiry, finding, "%s", analysis_rounding(inquiry_analysis(inquiry))->text);
	finding->remedy.text = "Compare with a tolerance, or compute in double.";
}

/* Between two devices it only adds to a known cause, so the causes of other kernels come first. */
static bool has_time_to_spare(const struct inquiry *inquiry)
{
	const struct study *study = inquiry->study;

	return clock_ns() - study->began_ns < study->settings.budget_ns / 2 &&
	       lab_time_left(inquiry->lab) >= LEAST_TIME_NS;
}

static bool is_about_rounding(const struct finding *finding)
{
	return finding->cause == CAUSE_WORK_GROUP_SIZE || finding->cause >= CAUSE_BUILD_FLAG;
}

void measure_in_double(struct inquiry *inquiry)
{
	if (!inquiry_has_expectation(inquiry) && !has_time_to_spare(inquiry))
		return;
	for (size_t i = 0; i < inquiry->findings.count; i++) {
		struct finding *finding = inquiry->findings.items[i];

		if (finding->difference != inquiry->difference || !is_about_rounding(finding))
			continue;
		finding->precision = precision_of(inquiry);
		if (finding->cause == CAUSE_MATH_ACCURACY &&
		    explains_file(inquiry, finding->precision))
			finding->is_guess &= !is_certain(inquiry, finding->precision);
		return;
	}
}
