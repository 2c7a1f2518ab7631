/* Looks for a patch that ends Oclgrind's races: atomic functions, new barriers, or lifted ones. */
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/kernel_use.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/races/sync_patch.h"
#include "analysis/explain/observe/source_search.h"
#include "analysis/explain/observe/subset.h"
#include "analysis/instrument/barriers.h"

/* Each is a run under Oclgrind. After the last, a patch may keep needless barriers. */
#define MAX_TRIALS 10

const char *fence_for_races(const struct oclgrind_run *oclgrind)
{
	bool is_racing[REPORTED_SPACES] = {0};

	for (size_t i = 0; i < oclgrind->reports.count; i++)
		if (report_is_race(&oclgrind->reports.items[i]))
			is_racing[oclgrind->reports.items[i].space] = true;
	if (is_racing[REPORTED_LOCAL] && is_racing[REPORTED_GLOBAL])
		return "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";
	return is_racing[REPORTED_GLOBAL] ? "CLK_GLOBAL_MEM_FENCE" : "CLK_LOCAL_MEM_FENCE";
}

bool is_in_order(const struct oclgrind_run *base, const struct oclgrind_run *rerun)
{
	return !rerun->reason &&
	       !oclgrind_find_report(rerun, REPORT_READ_WRITE_RACE, REPORT_DIVERGENCE) &&
	       (oclgrind_find_report(base, REPORT_BAD_READ, REPORT_BAD_WRITE) ||
		!oclgrind_find_report(rerun, REPORT_BAD_READ, REPORT_BAD_WRITE));
}

struct sync_patch sync_patch_on_sides(const struct launch_analysis *analysis,
				      struct program_texts texts)
{
	struct variation variation = {.texts = texts};
	struct tested_fix tested = fix_try_on_both(analysis, &variation);
	bool has_symptom =
		analysis->has_crashed || difference_is_beyond_rounding(analysis->difference);
	struct sync_patch patch = {.has_effect = ANSWER_NOT_MEASURED};

	/* Oclgrind's time for a kernel means little, and takes long to measure. */
	if (is_oclgrind(analysis, &analysis->check_side.setup))
		patch.remedy = (struct remedy){true, .patch = source_patch(analysis, NULL, texts)};
	else
		patch.remedy =
			remedy_from_variation(analysis, &analysis->check_side.setup, &variation);
	if (has_symptom)
		patch.remedy.agreement = tested.agreement;
	if (tested.has_effect[REFERENCE] || tested.has_effect[OTHER])
		patch.has_effect = ANSWER_YES;
	else if (!tested.reason && (!has_symptom || analysis->sides[REFERENCE].setup.target))
		patch.has_effect = ANSWER_NO;
	return patch;
}

struct patch_search {
	const struct launch_analysis *analysis;
	const struct code *code;
	struct oclgrind_run base;
	struct racing_line *lines;
	size_t line_count;
	bool crosses_groups, has_rival_stores;
	struct barrier_plan plan;
	unsigned trials;
	/* The texts of the last trial that passed. */
	struct program_texts passed;
};

static void add_line(struct patch_search *search, struct source_location location,
		     bool races_with_itself)
{
	for (size_t i = 0; i < search->line_count; i++) {
		struct racing_line *known = &search->lines[i];

		if (known->location.line == location.line &&
		    known->location.file == location.file) {
			known->races_with_itself |= races_with_itself;
			return;
		}
	}
	*APPEND(search->analysis->scratch, search->lines, search->line_count) =
		(struct racing_line){location, races_with_itself};
}

static void collect_lines(struct patch_search *search)
{
	for (size_t i = 0; i < search->base.reports.count; i++) {
		const struct oclgrind_report *race = &search->base.reports.items[i];
		bool is_one_line =
			race->entities[0].location.line == race->entities[1].location.line;

		if (!report_is_race(race))
			continue;
		search->crosses_groups |= !race->is_within_group;
		search->has_rival_stores |= race->kind == REPORT_WRITE_WRITE_RACE;
		for (size_t j = 0; j < COUNT_OF(race->entities); j++)
			add_line(search, race->entities[j].location,
				 is_one_line && race->kind == REPORT_READ_WRITE_RACE);
	}
}

static bool passes(struct patch_search *search, struct program_texts texts, bool keeps_result)
{
	if (!texts.count || search->trials++ >= MAX_TRIALS)
		return false;

	struct oclgrind_run patched = oclgrind_repeat(search->analysis, search->base,
						      &(struct variation){.texts = texts}, 0);
	if (!is_in_order(&search->base, &patched) ||
	    (keeps_result && search->base.outputs &&
	     !analysis_same(search->analysis, search->base.outputs, patched.outputs)))
		return false;
	search->passed = texts;
	return true;
}

static bool barriers_suffice(void *context, const bool *chosen)
{
	struct patch_search *search = context;

	return passes(search,
		      add_barriers(&search->plan, chosen, fence_for_races(&search->base),
				   search->analysis->scratch),
		      false);
}

/* Returns how many barriers the patch has; 0 if none was found. */
static uint64_t find_barriers(struct patch_search *search)
{
	struct arena *arena = search->analysis->scratch;

	for (enum barrier_placement placement = 0; placement < PLACEMENTS; placement++) {
		search->plan = plan_barriers(search->code, search->lines, search->line_count,
					     placement, arena);

		size_t count = search->plan.count;
		bool *chosen = must(arena_alloc(arena, count, sizeof *chosen));
		uint64_t needed = 0;

		memset(chosen, true, count);
		if (!barriers_suffice(search, chosen))
			continue;
		subset_minimise(chosen, count, barriers_suffice, search);
		for (size_t i = 0; i < count; i++)
			if (chosen[i])
				needed++;
		return needed;
	}
	return 0;
}

void observe_race_patch(const struct launch_analysis *analysis, struct race_patch_fact *fact)
{
	struct arena *arena = analysis->scratch;
	struct patch_search search = {analysis,
				      analysis_code(analysis, &analysis->check_side.setup, NULL),
				      .base = *oclgrind_run_behind(analysis, &fact->fact)};

	if (!search.code)
		return;
	search.base.checks_uninit = false;
	collect_lines(&search);
	if (oclgrind_find_report(&search.base, REPORT_DIVERGENCE, REPORT_DIVERGENCE)) {
		/* Oclgrind carries on as the author meant, so its result must stay. */
		passes(&search, lift_barriers(search.code, arena), true);
		fact->change = CHANGE_LIFTS_BARRIERS;
	} else if (search.has_rival_stores &&
		   passes(&search,
			  make_updates_atomic(search.code, search.lines, search.line_count, arena),
			  false)) {
		fact->change = CHANGE_MAKES_ATOMIC;
	}
	/* If a racing read decides who reaches a barrier, new barriers end the divergence too. */
	if (!search.passed.count && search.line_count && !search.crosses_groups) {
		fact->barriers = find_barriers(&search);
		fact->change = CHANGE_ADDS_BARRIERS;
	}
	fact->fact.answer = yes_or_no(search.passed.count);
	if (IS_YES(fact))
		fact->patch = sync_patch_on_sides(analysis, search.passed);
}

void observe_shared_arguments(const struct launch_analysis *analysis,
			      struct shared_arguments_fact *fact)
{
	const struct command *command = &analysis->launch->command;

	fact->fact.answer = ANSWER_NO;
	for (size_t j = 0; j < command->argument_count; j++)
		for (size_t i = 0; i < j; i++) {
			const struct argument *a = &command->arguments[i],
					      *b = &command->arguments[j];

			if (a->memory && b->memory && a->access == b->access &&
			    a->offset < b->offset + b->size && b->offset < a->offset + a->size) {
				fact->fact.answer = ANSWER_YES;
				fact->arguments[0] = i;
				fact->arguments[1] = j;
				return;
			}
		}
}

void observe_first_copy(const struct launch_analysis *analysis, struct first_copy_fact *fact)
{
	fact->fact.location = source_find_call(analysis, "async_work_group", NULL);
	fact->fact.answer = yes_or_no(fact->fact.location.line);
}
