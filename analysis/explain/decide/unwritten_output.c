/*
 * A launch leaves results out. Either the host reads bytes that nothing has ever written, or the
 * elements in which two sides differ are those that one side never stores.
 */
#include "analysis/explain/decide/decide.h"

static struct finding *conclude_part(struct decision *decision, enum grade grade,
				     const struct fact *basis, const struct unwritten_part *part)
{
	struct finding *finding = conclude(decision, CAUSE_UNWRITTEN_OUTPUT, grade, basis);

	finding->launch = part->launch;
	finding->kernel = part->kernel;
	finding->location = part->location;
	finding->is_line_guessed = part->location.line && part->mend <= STORE_MEND_RANGE;
	finding->remedy = part->remedy;
	return finding;
}

static void decide_about_run(struct decision *decision)
{
	const struct uninit_buffers_fact *buffers = ask_uninit_buffers(decision, 0);

	for (size_t i = 0; i < buffers->part_count; i++)
		conclude_part(decision, GRADE_PROVEN, &buffers->fact, &buffers->parts[i])->item = i;
}

/*
 * A store can also be skipped because a condition is rounded differently, or because of a macro or
 * a compiler. The missing store is then only the symptom of that cause.
 */
static bool has_deeper_cause(struct decision *decision, enum grade weakest)
{
	uint32_t rivals = CAUSES_AFTER(UNWRITTEN_OUTPUT) & ~CAUSE(UNEXPLAINED) & ~decision->settled;

	decide_on_pair(decision, decision->pair, rivals);
	return decision_found(decision, rivals, weakest) ||
	       (decision->rule_wants.kind &&
		question_infos[decision->rule_wants.kind].cost != COST_OPTIONAL);
}

void decide_unwritten_output(struct decision *decision)
{
	if (decision_is_about_run(decision)) {
		decide_about_run(decision);
		return;
	}

	const struct unwritten_elements_fact *unwritten = ask_unwritten_elements(decision, 0);
	const struct unwritten_part *part = &unwritten->part;
	if (!IS_YES(unwritten))
		return;
	if (!decision->sides->is_expected_file) {
		if (!has_deeper_cause(decision, GRADE_POSSIBLE))
			conclude_part(decision, GRADE_POSSIBLE, &unwritten->fact, part);
	} else if (part->remedy.is_verified) {
		conclude_part(decision, GRADE_PROVEN, &unwritten->fact, part);
	} else if (!has_deeper_cause(decision, GRADE_LIKELY)) {
		conclude_part(decision, GRADE_LIKELY, &unwritten->fact, part);
	}
}
