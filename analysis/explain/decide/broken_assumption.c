#include "analysis/explain/decide/broken_assumption.h"

bool keeps_assumptions(struct decision *decision)
{
	const struct broken_assumption_fact *broken = ask_broken_assumption(decision, 0);

	if (!IS_YES(broken))
		return IS_NO(broken);
	if (broken->assumption == ASSUMPTION_UNKNOWN) {
		add_doubt(decision, &broken->fact);
		return false;
	}

	enum grade grade = GRADE_LIKELY;
	if (broken->assumption == ASSUMPTION_RESTRICT)
		grade = broken->remedy.is_verified ? GRADE_PROVEN : GRADE_POSSIBLE;

	struct finding *finding =
		conclude(decision, CAUSE_UNDEFINED_OPERATION, grade, &broken->fact);
	finding->form = FORM_BROKEN_ASSUMPTION;
	finding->remedy = broken->remedy;
	return false;
}

bool keeps_to_defined_operations(struct decision *decision, const struct trace_fact *trace)
{
	bool is_defined = !trace->undefined;

	for (size_t i = 0; i < trace->origin_count; i++)
		is_defined &= trace->origins[i].class != OPERATION_UNDEFINED;
	if (!is_defined)
		add_doubt(decision, &trace->fact);
	return is_defined;
}
