/* Executes both sides of a fix in parallel, compares their results, and measures its cost. */
#include "analysis/explain/observe/fix.h"

#include <assert.h>

#include "analysis/explain/observe/source_search.h"
#include "lib/base/clock.h"

#define MIN_TIMINGS 2
#define MAX_TIMINGS 15
#define TIMING_BUDGET_NS (300 * NS_PER_MS)

struct fix_executions {
	struct launch_analysis *analysis;
	const struct fix *fix;
	struct execution results[SIDE_COUNT];
	struct arena *arena;
};

/* The other side goes first: if that fails, the reference need not be executed. */
static void execute_side(void *context, size_t index)
{
	struct fix_executions *executions = context;
	size_t side = index ? REFERENCE : OTHER;

	if (executions->fix->setups[side].target && !executions->results[OTHER].reason)
		executions->results[side] =
			analysis_execute(executions->analysis, &executions->fix->setups[side],
					 &executions->fix->variations[side], executions->arena);
}

struct tested_fix fix_try(struct launch_analysis *analysis, const struct fix *fix)
{
	SCOPED_ARENA(arena);
	struct fix_executions executions = {analysis, fix, .arena = &arena};
	struct tested_fix tested = {AGREEMENT_NONE, .remaining = 1, .fix = *fix};
	const struct byte_source *outputs[SIDE_COUNT];

	runner_run_subtasks(analysis->runner, SIDE_COUNT, execute_side, &executions);
	for (size_t i = SIDE_COUNT; i--;) {
		const struct execution *result = &executions.results[i];

		outputs[i] = analysis->sides[i].outputs;
		if (result->reason) {
			tested.reason = analysis_printf(analysis, "on %s, %s",
							analysis->sides[i].name, result->reason);
			return tested;
		}
		if (!result->outputs)
			continue;
		tested.has_effect[i] = !analysis_same(analysis, outputs[i], result->outputs);
		outputs[i] = result->outputs;
	}
	if (!outputs[REFERENCE] || !outputs[OTHER])
		return tested;

	struct judgement judgement = runner_compare(analysis->runner, &analysis->launch,
						    outputs[REFERENCE], outputs[OTHER], &arena);
	tested.agreement = analysis_agreement(analysis, outputs[REFERENCE], outputs[OTHER]);
	tested.remaining = difference_error(judgement.differences);
	return tested;
}

struct tested_fix fix_try_on_both(struct launch_analysis *analysis,
				  const struct variation *variation)
{
	return fix_try(analysis, &(struct fix){.setups = {analysis->sides[REFERENCE].setup,
							  analysis->sides[OTHER].setup},
					       .variations = {*variation, *variation}});
}

/* The shortest of several times, since the first may generate code and any may be disturbed. */
static uint64_t best_time(struct launch_analysis *analysis, const struct setup *setup,
			  const struct variation *given)
{
	struct variation variation = given ? *given : (struct variation){0};
	uint64_t best = UINT64_MAX, began = clock_ns();

	for (unsigned i = 0;
	     i < MIN_TIMINGS || (i < MAX_TIMINGS && clock_ns() - began < TIMING_BUDGET_NS); i++) {
		SCOPED_ARENA(arena);
		struct execution result = analysis_execute(analysis, setup, &variation, &arena);

		if (result.reason)
			return 0;
		/*
		 * The first executions may have waited for a build or for other tasks, which does
		 * not count.
		 */
		if (i < MIN_TIMINGS)
			began = clock_ns();
		variation.is_timed = true;
		best = MIN(best, result.duration_ns);
	}
	return best;
}

void remedy_measure_cost(struct launch_analysis *analysis, struct remedy *remedy,
			 const struct setup *before, const struct setup *after,
			 const struct variation *variation)
{
	uint64_t before_ns = best_time(analysis, before, NULL);
	uint64_t after_ns = before_ns ? best_time(analysis, after, variation) : 0;

	if (!after_ns)
		return;
	remedy->timed_on = device_title(&after->target->device);
	remedy->before_ns = before_ns;
	remedy->after_ns = after_ns;
}

/* The side whose result the fix changes, since it bears the cost. Oclgrind's time means little. */
static size_t side_to_time(const struct launch_analysis *analysis, const struct tested_fix *tested)
{
	const struct target *oclgrind_target = analysis->explainer->oclgrind_target,
			    *reference = tested->fix.setups[REFERENCE].target,
			    *other = tested->fix.setups[OTHER].target;

	if (!reference || !other)
		return other ? OTHER : REFERENCE;
	if (oclgrind_target &&
	    (other->index == oclgrind_target->index || reference->index == oclgrind_target->index))
		return other->index == oclgrind_target->index ? REFERENCE : OTHER;
	return tested->has_effect[OTHER] ? OTHER : REFERENCE;
}

void remedy_from_fix(struct launch_analysis *analysis, struct finding *finding,
		     const struct tested_fix *tested, const char *action)
{
	size_t side = side_to_time(analysis, tested);
	const struct variation *variation = &tested->fix.variations[side];

	assert(tested->agreement != AGREEMENT_NONE);
	finding->remedy = (struct remedy){
		analysis_printf(analysis, "%s. The sides then %s.", action,
				agreement_text(tested->agreement)),
		true, source_patch(analysis, variation->preamble, variation->texts), .launches = 1};
	remedy_measure_cost(analysis, &finding->remedy, &analysis->sides[side].setup,
			    &tested->fix.setups[side], variation);
	/* A changed range fits only this launch, so it is not kept for others. */
	if (variation->range || analysis->fix)
		return;
	analysis->fix = must(arena_copy(analysis->result_arena, &tested->fix, sizeof tested->fix));
	analysis->fix->finding = finding;
}

const char *flag_change_text(struct launch_analysis *analysis, const char *with,
			     const char *without)
{
	assert(with || without);
	if (with && without)
		return analysis_printf(analysis, "build with %s in place of %s", with, without);
	return analysis_printf(analysis, "build %s %s", with ? "with" : "without",
			       with ? with : without);
}
