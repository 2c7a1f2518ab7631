/*
 * The sides round a division or a built-in function differently. This is the last of the rules for
 * rounding, so it also takes the rounding that no other rule has named. That includes flags which
 * both sides have: the rule for build-flag comes before that for miscompile, and so is too early to
 * trust a fix that changes the generated code.
 */
#include "analysis/explain/decide/rounding.h"

/* A result that the specification forbids is no harmless rounding, however small its effect. */
static const struct traced_operation *inaccurate_function(struct decision *decision)
{
	const struct traced_operation *violation = ask_trace(decision, 0)->violation;

	if (!violation || violation->class != OPERATION_ACCURACY || decision->doubts.count)
		return NULL;
	return violation;
}

static void conclude_from_double(struct decision *decision)
{
	const struct file_in_double_fact *in_double = ask_file_in_double(decision, 0);
	const struct rounding_reach_fact *reach = ask_rounding_reach(decision, 0);

	/* If other roundings do not reach that far, the float build may be miscompiled. */
	bool is_certain = in_double->is_due_to_literals || !IS_NO(reach);
	struct finding *finding =
		conclude(decision, CAUSE_MATH_ACCURACY, is_certain ? GRADE_PROVEN : GRADE_POSSIBLE,
			 &in_double->fact);
	finding->form = ROUNDING_FILE_IS_WIDER;
	finding->precision = in_double->precision;
	if (!in_double->is_due_to_literals)
		cite(decision, finding, &reach->fact);
}

static bool has_rounded_result_as_input(const struct inherited_rounding_fact *inherited)
{
	for (size_t i = 0; i < inherited->origin_count; i++)
		if (inherited->origins[i].kernel && inherited->origins[i].is_rounded)
			return true;
	return false;
}

/* Earlier launches may have piled up more error than the experiment tries, hence the guess. */
static void conclude_from_inputs(struct decision *decision)
{
	const struct inherited_rounding_fact *inherited = ask_inherited_rounding(decision, 0);
	bool is_plausible = has_rounded_result_as_input(inherited) && !decision->doubts.count &&
			    difference_is_slight(decision->sides->fact.effect);

	if (!IS_YES(inherited) && !is_plausible)
		return;

	struct finding *finding =
		conclude(decision, CAUSE_MATH_ACCURACY,
			 IS_YES(inherited) ? GRADE_LIKELY : GRADE_POSSIBLE, &inherited->fact);
	finding->form = ROUNDING_INHERITED;
}

static struct finding *conclude_unfixed(struct decision *decision)
{
	bool is_by_flags = traced_freedom(decision) == FREEDOM_RELAXING_FLAGS;
	bool is_seen_to_differ =
		inaccurate_function(decision) && decision->sides->can_run[REFERENCE];

	if (!rounding_remains_plausible(decision) && !is_seen_to_differ)
		return NULL;

	struct finding *finding = conclude_without_fix(decision, is_by_flags ? CAUSE_BUILD_FLAG
									     : CAUSE_MATH_ACCURACY);
	if (decision->sides->is_expected_file && finding->grade == GRADE_POSSIBLE &&
	    IS_YES(ask_file_in_double(decision, 0)))
		finding->grade = GRADE_LIKELY;
	return finding;
}

void decide_math_accuracy(struct decision *decision)
{
	/* A rounding that the source prescribes is no freedom of the device. */
	if (!rounding_is_testable(decision) || differs_by_directed_rounding(decision))
		return;
	conclude_from_fix(decision, CAUSE_BUILD_FLAG, FREEDOM_RELAXING_FLAGS);
	conclude_from_fix(decision, CAUSE_BUILD_FLAG, FREEDOM_OPTIMISER);
	conclude_from_fix(decision, CAUSE_MATH_ACCURACY, FREEDOM_APPROXIMATIONS);

	struct finding *finding =
		conclude_from_fix(decision, CAUSE_MATH_ACCURACY, FREEDOM_ACCURACY);
	bool has_fix = IS_YES(ask_rounding_fix(decision, 0));
	if (!has_fix)
		finding = conclude_unfixed(decision);
	if (finding && inaccurate_function(decision))
		cite_operation(decision, finding, ask_trace(decision, 0),
			       inaccurate_function(decision));
	if (!decision->sides->is_expected_file || has_fix || finding ||
	    decision_found(decision, CAUSE(DENORMALS) | CAUSE(CONTRACTION), GRADE_POSSIBLE))
		return;
	if (IS_YES(ask_file_in_double(decision, 0)))
		conclude_from_double(decision);
	else
		conclude_from_inputs(decision);
}
