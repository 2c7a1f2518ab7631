/*
 * Host and device disagree on an element if the launch fits the host's data only once those are
 * laid out afresh. That explains any access outside the buffer too.
 */
#include "analysis/explain/decide/decide.h"

void decide_layout_mismatch(struct decision *decision)
{
	const struct guard_zones_fact *guards = ask_guard_zones(decision, GUARDS_AS_RECORDED);
	bool strays = IS_YES(guards) || guards->has_crashed;
	const struct element_layout_fact *layout = ask_element_layout(
		decision, strays ? LAYOUT_BEYOND_BUFFERS : LAYOUT_WITHIN_BUFFERS);

	if (!IS_YES(layout))
		return;

	bool matches_file = layout->agreement != AGREEMENT_NONE;
	bool was_too_small =
		!layout->is_by_value && layout->size < layout->count * layout->device_size;
	bool is_proven = matches_file || (was_too_small && layout->data_agree);
	struct finding *finding = conclude(decision, CAUSE_LAYOUT_MISMATCH,
					   is_proven ? GRADE_PROVEN : GRADE_LIKELY, &layout->fact);
	finding->remedy.is_verified = matches_file || was_too_small;
	finding->remedy.agreement = layout->agreement;
}
