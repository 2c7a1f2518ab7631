/* The sides compile different code, because their compilers predefine different macros. */
#include "analysis/explain/decide/decide.h"

/*
 * Against a file, a branch is at fault if another gives what the file holds. That says nothing if
 * the branch merely rounds otherwise; and an overflow is better shown by its operation.
 */
static bool may_be_wrong_branch(const struct difference *difference)
{
	return difference_is_beyond_rounding(difference) && !difference->comparison.new_nan &&
	       !difference->comparison.new_inf;
}

void decide_device_macro(struct decision *decision)
{
	const struct sides_fact *sides = decision->sides;

	if (!sides->has_source || !sides->has_result[REFERENCE] ||
	    (sides->is_expected_file && !may_be_wrong_branch(sides->fact.effect)))
		return;

	const struct same_macros_fact *same = ask_same_macros(decision, 0);
	if (IS_YES(same)) {
		conclude(decision, CAUSE_DEVICE_MACRO, GRADE_PROVEN, &same->fact)->remedy =
			same->remedy;
		return;
	}
	if (sides->is_expected_file || sides->is_same_platform)
		return;
	/* The recording took a branch that cannot be imitated here. */
	if (same->changes_other_side && difference_is_beyond_rounding(sides->fact.effect) &&
	    !IS_YES(ask_rounding_reach(decision, 0)))
		conclude(decision, CAUSE_DEVICE_MACRO, GRADE_POSSIBLE, &same->fact);
	if (same->changes_other_side || same->unknown)
		add_doubt(decision, &same->fact);
}

/* A guess at another cause leaves open that a macro which is known to matter is the real one. */
void withdraw_macro_doubt(struct decision *decision)
{
	struct fact_list kept = {0};

	for (size_t i = 0; i < decision->doubts.count; i++) {
		const struct fact *doubt = decision->doubts.items[i];

		if (doubt->question.kind == QUESTION_SAME_MACROS) {
			bool matters = ((const struct same_macros_fact *)doubt)->changes_other_side;

			if (decision_found(decision, ~CAUSE(UNEXPLAINED),
					   matters ? GRADE_LIKELY : GRADE_POSSIBLE))
				continue;
		}
		fact_list_add(&kept, doubt, decision->arena);
	}
	decision->doubts = kept;
}
