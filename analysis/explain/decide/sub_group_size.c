/* The result depends on the width of a sub-group, which the compiler is free to choose. */
#include "analysis/explain/decide/assumed_size.h"

void decide_sub_group_size(struct decision *decision)
{
	const struct kernel_use_fact *use = ask_kernel_use(decision, 0);

	if (!surely_uses(use, USES_SUB_GROUPS))
		return;

	const struct sub_group_width_fact *width = ask_sub_group_width(decision, 0);
	if (!IS_YES(width))
		return;
	/* A result that changes anyway, as the order of a list filled by atomics does, shows
	 * nothing. */
	if (width->remedy.agreement == AGREEMENT_NONE &&
	    (may_use(use, USES_ATOMICS) || !IS_NO(ask_repeatability(decision, 0))))
		return;
	conclude_assumption(decision, CAUSE_SUB_GROUP_SIZE, &width->fact, &width->remedy,
			    "assumed width")
		->is_line_guessed = width->has_other_lines;
}
