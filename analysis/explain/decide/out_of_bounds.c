/*
 * Three instruments find accesses outside an object. The checked build knows the most: the line,
 * the object and the index. Guard zones need no source and see what the compiled code does.
 * Oclgrind sees what the checked build cannot follow, but only in the work-groups that it runs.
 */
#include "analysis/explain/decide/oclgrind_faults.h"

static enum grade grade_of_stray(const struct decision *decision,
				 const struct stray_access_fact *stray,
				 const struct guard_zones_fact *guards)
{
	if (stray->matters == ANSWER_YES || (stray->target == STRAY_BUFFER && IS_YES(guards)))
		return GRADE_PROVEN;
	if (!stray->writes && stray->matters == ANSWER_NO)
		return decision->sides->crash ? GRADE_LIKELY : GRADE_LATENT;
	/* Most devices drop such pixels, and an inner array's neighbour may be meant. */
	if (!stray->writes || stray->target >= STRAY_INNER_ARRAY)
		return grade_by_symptom(decision, GRADE_LIKELY);
	return GRADE_LIKELY;
}

/*
 * A device may miscompile the checked build, most often around barriers. If Oclgrind ran the same
 * work-item and saw nothing, the checked build is not believed.
 */
static bool oclgrind_refutes(struct decision *decision, const struct stray_access_fact *stray,
			     const struct guard_zones_fact *guards)
{
	if (IS_YES(guards) || stray->target >= STRAY_INNER_ARRAY ||
	    !may_use(ask_kernel_use(decision, 0), USES_BARRIERS))
		return false;

	const struct oclgrind_result *result = &ask_oclgrind_sample(decision)->result;
	bool is_first_item = !stray->work_item[0] && !stray->work_item[1] && !stray->work_item[2];
	return result->has_finished && (oclgrind_is_whole(result) || is_first_item) &&
	       !oclgrind_reported(result, REPORT_BAD_READ, REPORT_BAD_INDEX);
}

/* The finding leaves uninitialised memory to be looked for, if that may be why the launch strays.
 */
static struct finding *conclude_on_device(struct decision *decision, enum grade grade,
					  const struct fact *basis)
{
	struct finding *finding = conclude(decision, CAUSE_OUT_OF_BOUNDS, grade, basis);

	if (stays_inside_with_zeros(&ask_oclgrind_sample(decision)->result))
		finding->subsumes &= ~CAUSE(UNINITIALIZED_MEMORY);
	return finding;
}

static void conclude_checked(struct decision *decision, const struct stray_access_fact *stray,
			     const struct guard_zones_fact *guards)
{
	struct finding *finding =
		conclude_on_device(decision, grade_of_stray(decision, stray, guards), &stray->fact);

	finding->form = BOUNDS_CHECKED;
	if (IS_YES(guards))
		cite(decision, finding, &guards->fact);
	finding->remedy = ask_bounds_remedy(decision, 0)->remedy;
}

static const struct oclgrind_report *bad_access(const struct oclgrind_result *result)
{
	const struct oclgrind_report *write =
		oclgrind_reported(result, REPORT_BAD_WRITE, REPORT_BAD_WRITE);

	return write ? write : oclgrind_reported(result, REPORT_BAD_READ, REPORT_BAD_READ);
}

/* Returns false if only the optimised build strays, for which the source is not to blame. */
static bool conclude_from_guards(struct decision *decision, const struct guard_zones_fact *guards)
{
	const struct oclgrind_result *result = &ask_oclgrind_sample(decision)->result;
	enum oclgrind_report_kind kind = guards->writes ? REPORT_BAD_WRITE : REPORT_BAD_READ;

	if (!bad_access(result) && result->has_finished && !oclgrind_is_whole(result))
		result = &ask_straying_groups(decision, 0)->result;
	if (!bad_access(result) && decision->sides->has_source &&
	    ask_guard_zones(decision, GUARDS_UNOPTIMISED)->shows_no_stray)
		return false;

	const struct oclgrind_report *report = oclgrind_reported(result, kind, kind);
	struct finding *finding = conclude_on_device(decision, GRADE_PROVEN, &guards->fact);
	finding->form = BOUNDS_GUARDS;
	if (report)
		finding->location = report->entities[0].location;
	return true;
}

/*
 * Oclgrind may take another branch of an #if than the device, and stray only there. A write of
 * that kind would have hit a guard zone.
 */
static bool guards_refute(const struct decision *decision, const struct guard_zones_fact *guards,
			  const struct oclgrind_report *report)
{
	return guards->shows_no_stray && report->kind == REPORT_BAD_WRITE &&
	       report->space == REPORTED_GLOBAL && !guards->ran_on_oclgrind &&
	       report->offset > -(int64_t)GUARD_ZONE &&
	       report->offset < (int64_t)(guards->largest_size + GUARD_ZONE) &&
	       !decision->sides->crash;
}

static void conclude_from_oclgrind(struct decision *decision, const struct guard_zones_fact *guards,
				   const struct oclgrind_fact *oclgrind)
{
	const struct oclgrind_result *result = &oclgrind->result;
	const struct oclgrind_report *report = bad_access(result);

	if (!report)
		report = oclgrind_reported(result, REPORT_STRAY_PIXEL, REPORT_STRAY_PIXEL);
	if (!report || guards_refute(decision, guards, report)) {
		if (report || oclgrind_reported(result, REPORT_BAD_INDEX, REPORT_BAD_INDEX))
			add_doubt(decision, &oclgrind->fact);
		return;
	}

	bool seems_harmless = report->kind == REPORT_STRAY_PIXEL ||
			      (report->kind == REPORT_BAD_READ &&
			       report->space == REPORTED_GLOBAL && IS_NO(guards));
	struct finding *finding = conclude(
		decision, CAUSE_OUT_OF_BOUNDS,
		seems_harmless ? grade_by_symptom(decision, GRADE_LIKELY) : GRADE_LIKELY, NULL);
	finding->form = BOUNDS_OCLGRIND + scope_of(oclgrind);
	finding->item = (size_t)(report - result->reports);
	finding->location = report->entities[0].location;
}

/*
 * A runtime that turns barriers into loops takes all work-items along a branch that holds one, so
 * they stray where the source does not. Oclgrind keeps to the source, and names the barrier.
 */
static bool follows_from_divergence(struct decision *decision)
{
	if (!may_use(ask_kernel_use(decision, 0), USES_BARRIERS))
		return false;

	const struct oclgrind_result *result = &ask_oclgrind_sample(decision)->result;
	return result->has_finished && !bad_access(result) &&
	       oclgrind_reported(result, REPORT_DIVERGENCE, REPORT_DIVERGENCE);
}

void decide_out_of_bounds(struct decision *decision)
{
	const struct guard_zones_fact *guards = ask_guard_zones(decision, GUARDS_AS_RECORDED);
	const struct stray_access_fact *stray = ask_stray_access(decision, 0);

	if ((IS_YES(stray) || IS_YES(guards)) && follows_from_divergence(decision))
		return;
	if (IS_YES(stray) && !oclgrind_refutes(decision, stray, guards)) {
		conclude_checked(decision, stray, guards);
		return;
	}
	if (IS_YES(guards) && conclude_from_guards(decision, guards))
		return;
	/* Nothing is left for Oclgrind to find if the checked build has tested every access. */
	if (IS_NO(stray) && stray->is_exhaustive)
		return;
	conclude_from_oclgrind(decision, guards,
			       ask_oclgrind_about(decision, REPORT_BAD_READ, REPORT_STRAY_PIXEL));
}
