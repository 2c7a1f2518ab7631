/* Lists the operations that fail in the checked build, and measures what depends on them. */
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/operations/checked_launch.h"
#include "analysis/instrument/code.h"
#include "lib/clc/types/value.h"

/* A noisy result can repeat by chance, so an effect must show several times. */
#define CONFIRMATIONS 3

static const char *lasting(const struct launch_analysis *analysis, const char *text)
{
	return text ? analysis_printf(analysis, "%s", text) : NULL;
}

static struct failed_check describe(const struct launch_analysis *analysis,
				    const struct checked_launch *checked, size_t index)
{
	const struct violation *violation = &checked->run.violations[index];
	const struct check *check = violation->check;
	struct failed_check failed = {
		check->kind,
		code_node_location(checked->build->code, check->node, analysis->result_arena),
		lasting(analysis, violation->name),
		lasting(analysis, violation->expression),
		violation->count,
		.dimensions = analysis->launch->command.launch.dimensions,
		.result_type = check->result_type,
		.uses = check->uses,
		.is_explicit = check->is_explicit,
		.writes = check->writes,
		.object = lasting(analysis, violation->object.name),
		.check = check,
	};

	memcpy(failed.work_item, violation->work_item, sizeof failed.work_item);
	memcpy(failed.operands, violation->operands, sizeof failed.operands);
	for (size_t i = index + 1; i < checked->run.violation_count; i++)
		failed.precedes_stray |=
			check_kind_is_bounds(checked->run.violations[i].check->kind);
	return failed;
}

void observe_checked_operations(const struct launch_analysis *analysis,
				struct checked_operations_fact *fact)
{
	if (!analysis->texts.count)
		return;

	const struct checked_launch *checked = analysis_checked_launch(analysis);
	struct failed_check *list = NULL;
	size_t idioms = 0;

	fact->fact.reason = checked->reason;
	if (checked->reason)
		return;
	for (size_t i = 0;
	     i < checked->run.violation_count && fact->failed_count < MAX_FAILED_CHECKS; i++) {
		if (check_kind_is_bounds(checked->run.violations[i].check->kind))
			continue;

		/* The rounds of a hash must leave room for whatever fails after them. */
		struct failed_check failed = describe(analysis, checked, i);
		if (failed_check_is_idiom(&failed) && ++idioms > MAX_FAILED_CHECKS / 2)
			continue;
		*APPEND(analysis->result_arena, list, fact->failed_count) = failed;
	}
	fact->failed = list;
	fact->fact.answer = yes_or_no(list);
}

static struct checked_run run_in_mode(const struct launch_analysis *analysis, uint64_t set,
				      enum check_mode mode, struct arena *arena)
{
	const struct checked_launch *checked = analysis_checked_launch(analysis);
	const struct checked_operations_fact *operations =
		known_checked_operations(analysis->facts, analysis->pair, 0);
	enum check_mode *modes =
		must(arena_alloc(arena, checked->build->check_count, sizeof *modes));

	for (size_t i = 0; i < operations->failed_count; i++)
		if (set >> i & 1)
			modes[operations->failed[i].check->number] = mode;
	return checked_launch_rerun(checked, modes, arena);
}

static size_t count_strays(const struct checked_run *run)
{
	size_t count = 0;

	for (size_t i = 0; i < run->violation_count; i++)
		if (check_kind_is_bounds(run->violations[i].check->kind))
			count++;
	return count;
}

/* Whether two elements differ by more than rounding could explain. */
static bool elements_differ(const struct type *type, const uint8_t *a, const uint8_t *b)
{
	const struct type *leaf = type_uniform(type);

	if (!leaf || leaf->kind != TYPE_FLOAT)
		return memcmp(a, b, type->size) != 0;
	for (uint64_t at = 0; at + leaf->size <= type->size; at += leaf->size) {
		double x = value_number(leaf, value_load(leaf, a + at));
		double y = value_number(leaf, value_load(leaf, b + at));

		if (isnan(x) != isnan(y) || fabs(x - y) > SEVERITY_SLIGHT * fmin(fabs(x), fabs(y)))
			return true;
	}
	return false;
}

/* The results that count_elements() compares. */
enum {
	OBSERVED = SIDE_COUNT,
	MENDED,
	POISONED,
	RESULTS,
};

static void count_elements(const struct difference *difference,
			   const struct byte_source *const results[RESULTS],
			   struct operation_effect_fact *fact, struct arena *arena)
{
	const struct typed_arg *typed_arg = &difference->typed_arg;
	const struct type *type = typed_arg->type ? typed_arg->type : type_byte();
	const uint8_t *bytes[RESULTS];
	struct error err;

	if (difference->text || difference->unmeasured)
		return;
	for (size_t i = 0; i < RESULTS; i++) {
		uint8_t *copy = must(arena_alloc(arena, typed_arg->size, 1));

		if (!results[i] ||
		    byte_source_read(&results[i][typed_arg->access], typed_arg->offset, copy,
				     typed_arg->size, &err) < 0)
			return;
		bytes[i] = copy;
	}
	for (uint64_t at = 0; at + type->size <= typed_arg->size; at += type->size) {
		bool differs = elements_differ(type, bytes[REFERENCE] + at, bytes[OTHER] + at);
		bool responds = elements_differ(type, bytes[OBSERVED] + at, bytes[MENDED] + at) ||
				elements_differ(type, bytes[OBSERVED] + at, bytes[POISONED] + at);

		fact->elements++;
		if (differs)
			fact->differing++;
		if (responds)
			fact->responding++;
		if (differs && responds)
			fact->differing_and_responding++;
	}
}

static void compare_with_sides(const struct launch_analysis *analysis,
			       const struct byte_source *const results[RESULTS],
			       struct operation_effect_fact *fact)
{
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		if (analysis_agreement(analysis, results[side], results[OBSERVED]))
			continue;
		fact->mending_gives[side] =
			analysis_agreement(analysis, results[side], results[MENDED]);
		fact->poison_gives[side] =
			analysis_agreement(analysis, results[side], results[POISONED]);
	}
}

static bool exceeds_noise(const struct difference *effect, const struct difference *noise)
{
	return noise ? difference_is_beyond_rounding(effect) : effect != NULL;
}

/* Whether the observed result keeps coming back, and the mode keeps changing it. */
static bool is_effect_steady(const struct launch_analysis *analysis, uint64_t set,
			     enum check_mode mode)
{
	const struct byte_source *observed =
		analysis_checked_launch(analysis)->run.execution.outputs;

	for (unsigned i = 0; i < CONFIRMATIONS; i++) {
		SCOPED_ARENA(arena);
		struct execution plain = run_in_mode(analysis, 0, MODE_OBSERVE, &arena).execution;
		struct execution changed = run_in_mode(analysis, set, mode, &arena).execution;
		const struct difference *noise =
			analysis_difference(analysis, observed, plain.outputs);

		if (plain.reason || difference_is_beyond_rounding(noise) ||
		    !exceeds_noise(analysis_difference(analysis, observed, changed.outputs), noise))
			return false;
	}
	return true;
}

void observe_operation_effect(const struct launch_analysis *analysis,
			      struct operation_effect_fact *fact)
{
	SCOPED_ARENA(arena);
	const struct checked_launch *checked = analysis_checked_launch(analysis);
	const struct byte_source *observed = checked->run.execution.outputs;
	uint64_t set = fact->fact.question.variant;
	struct checked_run repeat = run_in_mode(analysis, 0, MODE_OBSERVE, &arena);
	const struct difference *noise =
		analysis_difference(analysis, observed, repeat.execution.outputs);

	if (repeat.execution.reason || difference_is_beyond_rounding(noise))
		return;

	struct checked_run mended = run_in_mode(analysis, set, MODE_MEND, &arena);
	struct checked_run poisoned = run_in_mode(analysis, set, MODE_POISON, &arena);
	const struct byte_source *results[RESULTS] = {
		analysis->sides[REFERENCE].outputs, analysis->sides[OTHER].outputs, observed,
		mended.execution.outputs, poisoned.execution.outputs};
	const struct difference *by_mending =
		analysis_difference(analysis, observed, results[MENDED]);
	const struct difference *by_poison =
		analysis_difference(analysis, observed, results[POISONED]);

	if ((exceeds_noise(by_mending, noise) && !is_effect_steady(analysis, set, MODE_MEND)) ||
	    (exceeds_noise(by_poison, noise) && !is_effect_steady(analysis, set, MODE_POISON)))
		return;
	fact->mending_matters = exceeds_noise(by_mending, noise);
	/* A value that makes the kernel hang matters too. */
	fact->poison_matters =
		crashed_or_hung(&poisoned.execution) || exceeds_noise(by_poison, noise);
	fact->ends_strays = results[MENDED] && count_strays(&mended) < count_strays(&checked->run);
	fact->fact.effect = fact->mending_matters ? by_mending : by_poison;
	if (fact->mending_matters || fact->poison_matters || fact->ends_strays)
		fact->fact.answer = ANSWER_YES;
	else if (results[MENDED] && results[POISONED])
		fact->fact.answer = ANSWER_NO;
	if (!analysis->difference)
		return;
	compare_with_sides(analysis, results, fact);
	count_elements(analysis->difference, results, fact, &arena);
}
