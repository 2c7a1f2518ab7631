/* Tries each patch that applies to some failing operations. */
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/operations/checked_launch.h"
#include "analysis/instrument/code.h"

struct repair_trial {
	const struct launch_analysis *analysis;
	const struct checked_launch *checked;
	const struct check *checks[MAX_FAILED_CHECKS];
	size_t count;
};

static int by_number(const void *first, const void *second)
{
	const struct check *const *a = first, *const *b = second;

	return (*a)->number < (*b)->number ? -1 : 1;
}

static bool expands_macro(struct program_texts texts)
{
	for (size_t i = 0; i < texts.count; i++)
		if (texts.items[i].expands_macro)
			return true;
	return false;
}

/*
 * A fault inside a macro is best mended in the definition. That changes every use of the macro, so
 * it is taken only if it gives the same result as spelling out the faulty uses.
 */
static struct variation patch_from(const struct repair_trial *trial, struct splices *splices)
{
	const struct launch_analysis *analysis = trial->analysis;
	const struct setup *setup = &analysis->check_side.setup;
	const struct code *code = trial->checked->build->code;
	struct variation in_uses = {.texts = code_apply_splices(code, splices, splices->arena)};

	if (!expands_macro(in_uses.texts))
		return in_uses;

	struct variation in_definitions = {
		.texts = code_apply_splices_to_macros(code, splices, splices->arena)};
	if (in_definitions.texts.count &&
	    analysis_same(analysis, analysis_outputs(analysis, setup, &in_definitions),
			  analysis_outputs(analysis, setup, &in_uses)))
		return in_definitions;
	return in_uses;
}

/* Returns how many checks the repair applies to. The patch lives as long as the explanation. */
static size_t make_patch(const struct repair_trial *trial, enum repair repair,
			 struct splices *splices, struct variation *variation)
{
	const struct checked_build *build = trial->checked->build;

	*splices = (struct splices){.arena = trial->analysis->result_arena};

	size_t repaired = checked_repair(build, trial->checks, trial->count, repair, splices);
	if (repaired)
		*variation = patch_from(trial, splices);
	return repaired;
}

/* A patch may only move a fault, as when a widened product is stored in a narrow variable. */
static bool passes_checks(const struct repair_trial *trial, struct splices *splices)
{
	SCOPED_ARENA(arena);
	const struct checked_launch *checked = trial->checked;
	const struct code *code = code_spliced(checked->build->code, splices, &arena);
	const char *reason;
	const struct checked_build *build = code ? checked_build_make(code, &reason, &arena) : NULL;

	if (!build)
		return false;

	struct checked_settings settings = {
		.limit_ns = time_limit_after(checked->run.execution.duration_ns)};
	struct checked_run run = checked_build_run(build, &settings, &arena);
	return !run.execution.reason &&
	       run.violation_count + trial->count <= checked->run.violation_count;
}

static bool removes_symptom(const struct repair_trial *trial, const struct variation *variation,
			    struct operation_repair_fact *fact)
{
	const struct launch_analysis *analysis = trial->analysis;
	struct tested_fix tested = fix_try_on_both(analysis, variation);

	if (tested.agreement)
		fact->remedy = remedy_from_fix(analysis, &tested);
	else if (analysis->has_crashed && !tested.reason)
		fact->remedy =
			remedy_from_variation(analysis, &analysis->check_side.setup, variation);
	return fact->remedy.is_verified;
}

static bool removes_failures(const struct repair_trial *trial, struct splices *splices,
			     const struct variation *variation, struct operation_repair_fact *fact)
{
	const struct launch_analysis *analysis = trial->analysis;
	const struct side_result *side = &analysis->check_side;

	if (!passes_checks(trial, splices))
		return false;

	const struct byte_source *outputs = analysis_outputs(analysis, &side->setup, variation);
	if (!outputs)
		return false;
	fact->changes_result = difference_is_beyond_rounding(analysis_difference(
		analysis, analysis_outputs(analysis, &side->setup, NULL), outputs));
	fact->remedy = remedy_from_variation(analysis, &side->setup, variation);
	return true;
}

void observe_operation_repair(const struct launch_analysis *analysis,
			      struct operation_repair_fact *fact)
{
	const struct checked_operations_fact *operations =
		known_checked_operations(analysis->facts, analysis->pair, 0);
	struct repair_trial trial = {analysis, .checked = analysis_checked_launch(analysis)};
	bool has_symptom = analysis->difference || analysis->has_crashed, is_idiom = true;
	struct splices splices;
	struct variation variation;

	for (size_t i = 0; i < operations->failed_count; i++) {
		if (!(fact->fact.question.variant >> i & 1))
			continue;
		trial.checks[trial.count++] = operations->failed[i].check;
		is_idiom &= failed_check_is_idiom(&operations->failed[i]);
	}
	qsort(trial.checks, trial.count, sizeof *trial.checks, by_number);
	fact->fact.answer = ANSWER_YES;
	for (fact->repair = REPAIR_NONE + 1; has_symptom && fact->repair < REPAIRS;
	     fact->repair++) {
		/* A hash that saturates forgets its input, so any two devices would then agree. */
		if (is_idiom && !analysis_has_expected_file(analysis) &&
		    fact->repair != REPAIR_UNSIGNED)
			continue;
		if (make_patch(&trial, fact->repair, &splices, &variation) &&
		    removes_symptom(&trial, &variation, fact))
			return;
	}
	fact->fact.answer = ANSWER_NO;
	/* Unsigned arithmetic would only hide the overflow of a quantity. */
	for (fact->repair = REPAIR_NONE + 1; !is_idiom && fact->repair < REPAIRS; fact->repair++)
		if (fact->repair != REPAIR_UNSIGNED &&
		    make_patch(&trial, fact->repair, &splices, &variation) == trial.count &&
		    removes_failures(&trial, &splices, &variation, fact))
			return;
	fact->repair = REPAIR_NONE;
}
