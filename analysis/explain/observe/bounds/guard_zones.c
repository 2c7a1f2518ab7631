/*
 * Puts guard zones around the buffers, and checks whether they are written or their contents affect
 * the result. This needs no source, and sees what the compiled code really does.
 */
#include "analysis/explain/observe/bounds/guard_zones.h"

#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/oclgrind/oclgrind.h"

#define ALL_ACCESSES SIZE_MAX
/* A noisy result can repeat by chance, so a pattern's effect must show several times. */
#define CONFIRMATIONS 3

/* Zero, a NaN of either size and a plain float: no operation keeps or ignores them all. */
static const uint32_t patterns[] = {0, 0x7ff9a55a, 0x4b9d70a5};

/* Gives `pattern` to the guards of one access, or of all; zeros to the others. */
static struct execution run_guarded(const struct launch_analysis *analysis, struct variation base,
				    size_t access, uint32_t pattern, struct arena *arena)
{
	size_t count = analysis->launch->command.access_count;
	uint32_t *words = must(arena_alloc(arena, count, sizeof *words));

	for (size_t i = 0; i < count; i++)
		words[i] = access == ALL_ACCESSES || access == i ? pattern : 0;
	base.guard = MAX(base.guard, GUARD_ZONE);
	base.guard_patterns = words;
	return analysis_execute(analysis, &analysis->check_side.setup, &base, arena);
}

static bool gives(const struct launch_analysis *analysis, struct variation base, size_t access,
		  uint32_t pattern, const struct byte_source *expected)
{
	SCOPED_ARENA(arena);
	const struct byte_source *outputs =
		run_guarded(analysis, base, access, pattern, &arena).outputs;

	if (!outputs || !base.inputs)
		return analysis_same(analysis, expected, outputs);
	/* Buffers of other sizes than the recorded ones can be compared only as bytes. */
	for (size_t i = 0; i < analysis->launch->command.access_count; i++)
		if (!content_equal(&expected[i].content, &outputs[i].content))
			return false;
	return true;
}

/* "Not measured" if the result varies by itself. `plain` is the result with zeros. */
static enum answer pattern_matters(const struct launch_analysis *analysis, struct variation base,
				   size_t access, uint32_t pattern, const struct byte_source *plain)
{
	SCOPED_ARENA(arena);

	if (gives(analysis, base, access, pattern, plain))
		return ANSWER_NO;

	struct execution first = run_guarded(analysis, base, access, pattern, &arena);
	if (!first.outputs)
		return first.kind == OUTCOME_CRASHED ? ANSWER_YES : ANSWER_NOT_MEASURED;
	for (unsigned i = 0; i < CONFIRMATIONS; i++)
		if (!gives(analysis, base, access, 0, plain) ||
		    !gives(analysis, base, access, pattern, first.outputs) ||
		    gives(analysis, base, access, pattern, plain))
			return ANSWER_NOT_MEASURED;
	return ANSWER_YES;
}

enum answer guard_zones_test(const struct launch_analysis *analysis, struct variation base,
			     size_t access)
{
	SCOPED_ARENA(arena);
	struct execution plain = run_guarded(analysis, base, access, 0, &arena);
	enum answer answer = ANSWER_NO;

	if (!plain.outputs)
		return ANSWER_NOT_MEASURED;
	for (size_t i = 1; i < COUNT_OF(patterns) && answer == ANSWER_NO; i++) {
		struct execution result = run_guarded(analysis, base, access, patterns[i], &arena);

		if (plain.stray_writes[access].bytes ||
		    (result.outputs && result.stray_writes[access].bytes))
			return ANSWER_YES;
		answer = pattern_matters(analysis, base, access, patterns[i], plain.outputs);
	}
	return answer;
}

static bool find_write(const struct launch_analysis *analysis, const struct execution *result,
		       struct guard_zones_fact *fact)
{
	for (size_t i = 0; result->outputs && i < analysis->launch->command.access_count; i++) {
		if (!result->stray_writes[i].bytes)
			continue;
		fact->fact.answer = ANSWER_YES;
		fact->writes = true;
		fact->access = i;
		fact->first = result->stray_writes[i].first;
		fact->last = result->stray_writes[i].last;
		return true;
	}
	return false;
}

static void find_read(const struct launch_analysis *analysis, struct variation base,
		      uint32_t pattern, const struct byte_source *plain,
		      struct guard_zones_fact *fact)
{
	for (size_t i = 0; i < analysis->launch->command.access_count; i++) {
		enum answer answer = pattern_matters(analysis, base, i, pattern, plain);

		if (answer == ANSWER_YES) {
			fact->fact.answer = ANSWER_YES;
			fact->access = i;
			fact->pattern = pattern;
		}
		if (answer != ANSWER_NO)
			return;
	}
}

static void find_strays(const struct launch_analysis *analysis, struct variation base,
			struct guard_zones_fact *fact)
{
	SCOPED_ARENA(lasting);
	struct execution plain = run_guarded(analysis, base, ALL_ACCESSES, 0, &lasting);

	fact->has_crashed = crashed_or_hung(&plain);
	if (!plain.outputs || find_write(analysis, &plain, fact))
		return;
	fact->fact.answer = ANSWER_NO;
	for (size_t i = 1; i < COUNT_OF(patterns); i++) {
		SCOPED_ARENA(arena);
		struct execution result =
			run_guarded(analysis, base, ALL_ACCESSES, patterns[i], &arena);

		if (find_write(analysis, &result, fact))
			return;
		if (IS_YES(fact) || analysis_same(analysis, plain.outputs, result.outputs))
			continue;
		fact->fact.answer = ANSWER_NOT_MEASURED;
		find_read(analysis, base, patterns[i], plain.outputs, fact);
	}
	fact->shows_no_stray = !IS_YES(fact);
}

void observe_guard_zones(const struct launch_analysis *analysis, struct guard_zones_fact *fact)
{
	struct variation base = {0};

	if (fact->fact.question.variant == GUARDS_UNOPTIMISED)
		base.added_flags = OPT_DISABLE;
	find_strays(analysis, base, fact);
	fact->ran_on_oclgrind = is_oclgrind(analysis, &analysis->check_side.setup);
	for (size_t i = 0; i < analysis->launch->command.access_count; i++)
		fact->largest_size = MAX(fact->largest_size, analysis->launch->inputs[i].size);
	if (!IS_YES(fact))
		return;
	fact->argument = analysis_argument_text(analysis, fact->access);
	fact->size = analysis->launch->inputs[fact->access].size;
}

static bool strays(const struct launch_analysis *analysis, const void *context,
		   struct variation window)
{
	const struct guard_zones_fact *guards = context;

	return guard_zones_test(analysis, window, guards->access) == ANSWER_YES;
}

void observe_straying_groups(const struct launch_analysis *analysis,
			     struct straying_groups_fact *fact)
{
	const struct guard_zones_fact *guards =
		known_guard_zones(analysis->facts, analysis->pair, GUARDS_AS_RECORDED);
	const struct oclgrind_run *run =
		IS_YES(guards) ? oclgrind_focus_on(analysis, (struct symptom){strays, guards})
			       : NULL;

	if (!run)
		return;
	fact->result = oclgrind_result_of(analysis, run);
	if (oclgrind_reported(&fact->result, REPORT_BAD_READ, REPORT_BAD_WRITE))
		fact->fact.answer = ANSWER_YES;
	else if (fact->result.has_finished)
		fact->fact.answer = ANSWER_NO;
}
