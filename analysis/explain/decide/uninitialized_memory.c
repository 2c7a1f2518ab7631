/*
 * Private and local memory that is read before it is written. Oclgrind also reports padding and
 * unused lanes, so each report is checked by giving that memory other contents. Buffers are
 * followed through the whole run; see uninit_buffers.h.
 */
#include "analysis/explain/decide/oclgrind_faults.h"
#include "analysis/explain/decide/uninit_buffers.h"

static struct finding *conclude_uninit(struct decision *decision, enum uninit_form form,
				       enum grade grade, const struct oclgrind_fact *oclgrind,
				       const struct fact *contents)
{
	const struct oclgrind_report *report = reported_uninit(&oclgrind->result);
	struct finding *finding = conclude(decision, CAUSE_UNINITIALIZED_MEMORY, grade,
					   report ? &oclgrind->fact : NULL);

	finding->form = form;
	if (stays_inside_with_zeros(&oclgrind->result))
		finding->consequences = CAUSE(OUT_OF_BOUNDS);
	if (report)
		finding->location = report->entities->location;
	if (contents)
		cite(decision, finding, contents);
	return finding;
}

/* The line is where the variable is read, or else where its value ends up, or is declared. */
static void name_variables(struct decision *decision, struct finding *finding, uint64_t variant)
{
	const struct uninit_variables_fact *named = ask_uninit_variables(decision, variant);

	if (!IS_YES(named) || !named->count)
		return;
	cite(decision, finding, &named->fact);
	finding->remedy = named->remedy;
	if (named->fact.location.line)
		finding->location = named->fact.location;
	else if (!finding->location.line)
		finding->location = named->variables->declaration;
}

/* Returns whether private variables account for the report. */
static bool follow_up_private(struct decision *decision, const struct oclgrind_fact *oclgrind)
{
	const struct oclgrind_report *report = reported_uninit(&oclgrind->result);
	const struct private_contents_fact *contents =
		ask_private_contents(decision, scope_of(oclgrind));

	if (IS_YES(contents))
		name_variables(decision,
			       conclude_uninit(decision, UNINIT_PRIVATE, GRADE_PROVEN, oclgrind,
					       &contents->fact),
			       scope_of(oclgrind));
	else if (contents->is_report_steady && report && report_is_telling(report) &&
		 !report->may_be_artefact)
		conclude_uninit(decision, UNINIT_PRIVATE, grade_by_symptom(decision, GRADE_LIKELY),
				oclgrind, &contents->fact);
	return IS_YES(contents) || (report && contents->ends_reports);
}

/* That takes two builds, which only a symptom or a kernel that Oclgrind cannot run is worth. */
static bool follow_up_private_on_device(struct decision *decision,
					const struct oclgrind_fact *oclgrind)
{
	if (oclgrind->result.has_finished && !has_gross_symptom(decision))
		return false;

	const struct private_contents_fact *contents =
		ask_private_contents(decision, CONTENTS_ON_CHECK_SIDE);
	if (IS_YES(contents))
		name_variables(decision,
			       conclude_uninit(decision, UNINIT_PRIVATE, GRADE_PROVEN, oclgrind,
					       &contents->fact),
			       CONTENTS_ON_CHECK_SIDE);
	return IS_YES(contents);
}

/*
 * With atomics, the result may vary whatever local memory holds. It then takes a report from
 * Oclgrind, and an effect of the contents that can be repeated.
 */
static void follow_up_local_on_device(struct decision *decision,
				      const struct oclgrind_fact *oclgrind)
{
	bool has_atomics = may_use(ask_kernel_use(decision, 0), USES_ATOMICS);

	if (has_atomics && !reported_uninit(&oclgrind->result))
		return;

	const struct stale_local_fact *stale = ask_stale_local(decision, STALE_ON_CHECK_SIDE);
	if (!IS_YES(stale) || stale->unoptimised != ANSWER_YES)
		return;

	const struct local_contents_fact *contents =
		ask_local_contents(decision, CONTENTS_ON_CHECK_SIDE);
	if (has_atomics && !IS_YES(contents))
		return;

	struct finding *finding =
		conclude_uninit(decision, UNINIT_LOCAL, GRADE_PROVEN, oclgrind, &stale->fact);
	if (IS_YES(contents))
		name_variables(decision, finding, CONTENTS_ON_CHECK_SIDE + UNINIT_IN_LOCAL_MEMORY);
}

/* Returns whether the contents of local memory have proved harmless. */
static bool follow_up_local(struct decision *decision, const struct oclgrind_fact *oclgrind)
{
	const struct local_contents_fact *contents =
		ask_local_contents(decision, scope_of(oclgrind));

	if (IS_YES(contents))
		name_variables(decision,
			       conclude_uninit(decision, UNINIT_LOCAL, GRADE_PROVEN, oclgrind,
					       &contents->fact),
			       scope_of(oclgrind) + UNINIT_IN_LOCAL_MEMORY);
	else if (!IS_NO(contents) || !oclgrind_is_whole(&oclgrind->result))
		follow_up_local_on_device(decision, oclgrind);
	return IS_NO(contents);
}

void follow_up_uninit_variables(struct decision *decision, const struct oclgrind_fact *oclgrind)
{
	const struct oclgrind_report *report = reported_uninit(&oclgrind->result);
	size_t known = decision->findings.count;

	if (!follow_up_private(decision, oclgrind) &&
	    may_use(ask_kernel_use(decision, 0), USES_LOCAL_MEMORY) &&
	    follow_up_local(decision, oclgrind))
		return;
	/* An optimiser may exploit an uninitialised private variable even if no contents matter. */
	if (decision->findings.count == known && report && !report->may_be_artefact)
		add_doubt(decision, &ask_private_contents(decision, scope_of(oclgrind))->fact);
}

void decide_uninitialized_memory(struct decision *decision)
{
	if (decision_is_about_run(decision)) {
		decide_uninit_buffers(decision);
		return;
	}

	const struct oclgrind_fact *oclgrind =
		ask_oclgrind_about(decision, REPORT_UNINIT_STORED, REPORT_UNINIT_DECIDES);
	const struct oclgrind_result *result = &oclgrind->result;

	/* What a bad read returns would seem to depend on any contents. */
	if (oclgrind_reported(result, REPORT_BAD_READ, REPORT_BAD_READ))
		return;
	if (reported_uninit(result) || (result->has_finished && !result->checks_uninit)) {
		follow_up_uninit_variables(decision, oclgrind);
		return;
	}
	if (oclgrind_is_whole(result) || (result->has_finished && !IS_YES(decision->sides)))
		return;
	/* Oclgrind has seen little or nothing, so the device itself is tried. */
	if (!follow_up_private_on_device(decision, oclgrind) &&
	    may_use(ask_kernel_use(decision, 0), USES_LOCAL_MEMORY))
		follow_up_local_on_device(decision, oclgrind);
}
