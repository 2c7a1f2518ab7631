/* Keeps one run under Oclgrind for each scope, and sums each up as a fact. */
#include <assert.h>

#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/oclgrind/oclgrind_private.h"

#define MAX_DISTINCT_REPORTS 64

static const struct oclgrind_run *kept(const struct launch_analysis *analysis,
				       struct oclgrind_run oclgrind)
{
	return must(arena_copy(analysis->scratch, &oclgrind, sizeof oclgrind));
}

static const struct oclgrind_run *run_on_symptom(const struct launch_analysis *analysis)
{
	if (analysis->has_crashed)
		return oclgrind_focus_on_crash(analysis);
	if (difference_is_beyond_rounding(analysis->difference))
		return oclgrind_focus_on_difference(analysis, analysis->difference);
	return oclgrind_focus_on_difference(
		analysis, known_repeatability(analysis->facts, analysis->pair, 0)->fact.effect);
}

/* The first work-groups are the likeliest to use only the start of each buffer. */
static const struct oclgrind_run *run_on_cut_buffers(const struct launch_analysis *analysis)
{
	static const struct group_focus first_groups;
	struct oclgrind_run base = *analysis_oclgrind_run(analysis);

	if (base.reason || base.checks_races || !id_remap_strongest_order(analysis, &base.whole))
		return NULL;
	base.checks_races = true;
	base.checks_uninit = false;
	return kept(analysis, oclgrind_run_focused(analysis, base, &first_groups));
}

static const struct oclgrind_run *run_scope(const struct launch_analysis *analysis,
					    enum oclgrind_scope scope)
{
	switch (scope) {
	case SCOPE_SAMPLE:
		return kept(analysis, oclgrind_run_sample(analysis));
	case SCOPE_SYMPTOM:
		return run_on_symptom(analysis);
	case SCOPE_ORDER:
		return oclgrind_focus_on_difference(
			analysis,
			known_device_order(analysis->facts, analysis->pair, 0)->fact.effect);
	default:
		return run_on_cut_buffers(analysis);
	}
}

/* Executed on first use. NULL if the scope does not apply. */
static const struct oclgrind_run *analysis_oclgrind_scope(const struct launch_analysis *analysis,
							  enum oclgrind_scope scope)
{
	if (!analysis->shared->oclgrind_runs[scope])
		analysis->shared->oclgrind_runs[scope] = run_scope(analysis, scope);
	return analysis->shared->oclgrind_runs[scope];
}

const struct oclgrind_run *analysis_oclgrind_run(const struct launch_analysis *analysis)
{
	return analysis_oclgrind_scope(analysis, SCOPE_SAMPLE);
}

const struct oclgrind_run *oclgrind_run_behind(const struct launch_analysis *analysis,
					       const struct fact *fact)
{
	const struct oclgrind_run *oclgrind =
		analysis_oclgrind_scope(analysis, (uint8_t)fact->question.variant);

	assert(oclgrind);
	return oclgrind;
}

static bool are_alike(const struct oclgrind_report *a, const struct oclgrind_report *b)
{
	for (size_t i = 0; i < COUNT_OF(a->entities); i++)
		if (a->entities[i].instruction != b->entities[i].instruction ||
		    a->entities[i].location.line != b->entities[i].location.line ||
		    a->entities[i].location.file != b->entities[i].location.file)
			return false;
	return a->kind == b->kind && a->space == b->space &&
	       a->is_within_group == b->is_within_group;
}

struct oclgrind_result oclgrind_result_of(const struct launch_analysis *analysis,
					  const struct oclgrind_run *oclgrind)
{
	struct oclgrind_report *distinct = NULL;
	size_t count = 0, of_kind[REPORT_KINDS] = {0};

	for (size_t i = 0; i < oclgrind->reports.count; i++) {
		const struct oclgrind_report *report = &oclgrind->reports.items[i];
		size_t at = 0;

		while (at < count && !are_alike(&distinct[at], report))
			at++;
		if (at < count)
			distinct[at].item_distance =
				MAX(distinct[at].item_distance, report->item_distance);
		else if (report->kind != REPORT_FATAL &&
			 of_kind[report->kind]++ < MAX_DISTINCT_REPORTS)
			*APPEND(analysis->result_arena, distinct, count) = *report;
	}
	return (struct oclgrind_result){distinct,
					count,
					.has_finished = !oclgrind->reason,
					.groups_run = ndrange_groups(&oclgrind->part),
					.groups = ndrange_groups(&oclgrind->whole),
					.checks_races = oclgrind->checks_races,
					.checks_uninit = oclgrind->checks_uninit};
}

void observe_oclgrind(const struct launch_analysis *analysis, struct oclgrind_fact *fact)
{
	enum oclgrind_scope scope = (enum oclgrind_scope)fact->fact.question.variant;
	const struct oclgrind_run *oclgrind = analysis_oclgrind_scope(analysis, scope);

	if (!oclgrind)
		return;
	fact->result = oclgrind_result_of(analysis, oclgrind);
	fact->is_unavailable = !oclgrind->whole.dimensions;
	if (fact->result.report_count || !oclgrind->reason)
		fact->fact.answer = yes_or_no(fact->result.report_count);
	else if (scope == SCOPE_SAMPLE && !fact->is_unavailable)
		fact->fact.reason = analysis_printf(analysis, "%s", oclgrind->reason);
}
