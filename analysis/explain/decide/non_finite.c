/*
 * Arithmetic made a NaN or an infinity that reached the host, or that only one side has. A stored
 * marker, or a value that the launch only passes on, is no finding.
 */
#include "analysis/explain/decide/decide.h"

/* Such a cause decides by itself what one side computes, so a NaN there is its consequence. */
#define CAUSES_OF_ONE_SIDE (CAUSE(BUILD_FLAG) | CAUSE(WORK_GROUP_SIZE))

static struct finding *conclude_on_values(struct decision *decision, enum cause cause,
					  enum grade grade,
					  const struct non_finite_output_fact *output,
					  const struct non_finite_operation_fact *operation)
{
	struct finding *finding = conclude(decision, cause, grade, &output->fact);

	cite(decision, finding, &operation->fact);
	finding->location = operation->fact.location;
	finding->is_line_guessed = !IS_YES(operation);
	finding->operation = operation->operation;
	finding->share = 1;
	/* If both sides have the values, any difference between them has a cause of its own. */
	if (!output->is_one_sided) {
		finding->difference = NULL;
		finding->sides_agree = true;
		finding->subsumes = NO_CAUSE;
	}
	return finding;
}

/* No operation was seen, but the recording shows finite inputs and a kernel without markers. */
static void conclude_from_recording(struct decision *decision,
				    const struct non_finite_output_fact *output,
				    const struct non_finite_operation_fact *operation)
{
	bool is_erratic = operation->is_own_device && !operation->is_reproduced;

	if (output->is_certain && operation->device)
		conclude_on_values(decision, CAUSE_NON_FINITE,
				   is_erratic ? GRADE_POSSIBLE : GRADE_LIKELY, output, operation);
}

/* Points and colours are often kept in 4-vectors, whose last lane goes along through 0 / 0. */
static bool is_in_unused_lane(const struct non_finite_output_fact *output,
			      const struct non_finite_operation_fact *operation)
{
	return output->is_in_fourth_lanes && !output->is_one_sided && operation->operation &&
	       operation->operation->lane == 3;
}

void decide_non_finite(struct decision *decision)
{
	const struct non_finite_output_fact *output = ask_non_finite_output(decision, 0);

	if (!IS_YES(output) ||
	    (output->is_one_sided && decision_found(decision, CAUSES_OF_ONE_SIDE, GRADE_LIKELY)))
		return;

	const struct non_finite_operation_fact *operation = ask_non_finite_operation(decision, 0);
	if (IS_NO(operation) || is_in_unused_lane(output, operation))
		return;

	const struct strict_arithmetic_fact *strict =
		operation->is_reproduced ? ask_strict_arithmetic(decision, 0) : NULL;
	if (strict && IS_YES(strict)) {
		struct finding *finding = conclude_on_values(decision, CAUSE_BUILD_FLAG,
							     GRADE_PROVEN, output, operation);

		cite(decision, finding, &strict->fact);
		finding->flags = strict->flags;
		finding->remedy = strict->remedy;
		return;
	}
	if (!IS_YES(operation)) {
		conclude_from_recording(decision, output, operation);
		return;
	}

	struct finding *finding = conclude_on_values(
		decision, CAUSE_NON_FINITE, operation->is_own_device ? GRADE_PROVEN : GRADE_LIKELY,
		output, operation);
	const struct guarded_operation_fact *guarded = ask_guarded_operation(decision, 0);
	/* A guard would only hide the overflow at the end of a blow-up. */
	if (is_end_of_blow_up(output, operation))
		return;
	cite(decision, finding, &guarded->fact);
	finding->remedy = guarded->remedy;
}
