/* Runs the launch in double, to see which side is nearer and whether a file is that result. */
#include "replay/explain/analysis.h"
#include "replay/explain/experiments/experiments.h"

/* Between two devices it adds to a cause that is known, so other kernels' causes come first. */
#define SPARE_PART_OF_BUDGET 0.5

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

void try_higher_precision(struct inquiry *inquiry)
{
	if (!inquiry_has_expectation(inquiry) || !explains_file(inquiry, precision_of(inquiry)))
		return;

	struct finding *finding = conclude(inquiry, CAUSE_MATH_ACCURACY,
					   "Rounding explains the difference from the file.");
	testify(inquiry, finding, "Computed in double, the kernel gives what the file holds");
	finding->remedy.text = "Compare with a tolerance, or compute in double.";
}

static bool is_about_rounding(const struct finding *finding)
{
	return finding->cause == CAUSE_WORK_GROUP_SIZE || finding->cause >= CAUSE_BUILD_FLAG;
}

void measure_in_double(struct inquiry *inquiry)
{
	double spare =
		(double)lab_time_left(inquiry->lab) / (double)inquiry->study->settings.budget_ns;

	if (!inquiry_has_expectation(inquiry) && spare < SPARE_PART_OF_BUDGET)
		return;
	for (size_t i = 0; i < inquiry->findings.count; i++) {
		struct finding *finding = inquiry->findings.items[i];

		if (finding->difference != inquiry->difference || !is_about_rounding(finding))
			continue;
		finding->precision = precision_of(inquiry);
		if (finding->cause == CAUSE_MATH_ACCURACY &&
		    explains_file(inquiry, finding->precision))
			finding->is_guess = false;
		return;
	}
}
