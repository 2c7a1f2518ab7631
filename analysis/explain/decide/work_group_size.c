/* The result depends on a work-group size that the sides do not share, or that the kernel lacks. */
#include "analysis/explain/decide/assumed_size.h"
#include "analysis/explain/decide/rounding.h"

static bool sizes_differ(struct decision *decision)
{
	const struct same_group_size_fact *same = ask_same_group_size(decision, 0);

	if (!IS_YES(same))
		return false;

	struct finding *finding =
		conclude(decision, CAUSE_WORK_GROUP_SIZE, GRADE_PROVEN, &same->fact);
	finding->form = GROUP_SIZES_DIFFER;
	finding->remedy = same->remedy;
	finding->is_line_guessed = finding->location.line;
	add_in_double(decision, finding);
	return true;
}

static bool reduction_is_short(struct decision *decision)
{
	const struct short_reduction_fact *reduction = ask_short_reduction(decision, 0);

	if (!IS_YES(reduction) || (reduction->remedy.agreement == AGREEMENT_NONE &&
				   !IS_NO(ask_repeatability(decision, 0))))
		return false;
	conclude_assumption(decision, CAUSE_WORK_GROUP_SIZE, &reduction->fact, &reduction->remedy,
			    "patched")
		->form = GROUP_REDUCTION_SHORT;
	return true;
}

static void try_assumed_size(struct decision *decision, const struct finding *symptom)
{
	const struct assumed_group_size_fact *assumed = ask_assumed_group_size(decision, 0);

	if (!IS_YES(assumed) ||
	    (assumed->remedy.agreement == AGREEMENT_NONE && !IS_NO(ask_repeatability(decision, 0))))
		return;

	struct finding *finding = conclude_assumption(
		decision, CAUSE_WORK_GROUP_SIZE, &assumed->fact, &assumed->remedy, "assumed size");
	finding->form = GROUP_SIZE_ASSUMED;
	/* The constant only suggested the size, but the symptom shows where the kernel relies on
	 * it. */
	if (symptom && symptom->location.line)
		finding->location = symptom->location;
	else
		finding->is_line_guessed = finding->location.line;
}

void decide_work_group_size(struct decision *decision)
{
	const struct sides_fact *sides = decision->sides;
	const struct kernel_use_fact *use = ask_kernel_use(decision, 0);
	const struct finding *symptom = decision_found(decision, SIZE_SYMPTOMS, GRADE_LIKELY);

	if (IS_YES(sides) && !sides->is_expected_file && sizes_differ(decision))
		return;
	if (!surely_uses(use, USES_GROUP_IDS))
		return;
	/* What a faulty kernel gives with another size or a patch means nothing, unless it is
	 * right. */
	if (!symptom && surely_uses(use, USES_LOCAL_MEMORY) && reduction_is_short(decision))
		return;
	if (sides->is_expected_file ? difference_is_beyond_rounding(sides->fact.effect)
				    : !symptom && !may_use(use, USES_ATOMICS))
		try_assumed_size(decision, symptom);
}
