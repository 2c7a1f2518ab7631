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

static void compare_file_with_double(struct decision *decision)
{
	const struct file_in_double_fact *in_double = ask_file_in_double(decision, 0);
	const struct rounding_reach_fact *reach = ask_rounding_reach(decision, 0);

	if (!IS_YES(in_double))
		return;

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
	if (!rounding_is_testable(decision))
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
	if (decision->sides->is_expected_file && !has_fix && !finding &&
	    !decision_found(decision, CAUSE(DENORMALS) | CAUSE(CONTRACTION), GRADE_POSSIBLE))
		compare_file_with_double(decision);
}
