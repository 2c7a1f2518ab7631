/* Executes both sides of a fix in parallel, compares their results, and measures its cost. */
#include "analysis/explain/observe/fix.h"

#include <assert.h>

#include "analysis/explain/observe/ndrange.h"
#include "analysis/explain/observe/source_search.h"
#include "lib/base/clock.h"

#define MIN_TIMINGS 2
#define MAX_TIMINGS 15
#define TIMING_BUDGET_NS (300 * NS_PER_MS)

struct fix_executions {
	const struct launch_analysis *analysis;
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

struct tested_fix fix_try(const struct launch_analysis *analysis, const struct fix *fix)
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

	struct judgement judgement = runner_compare(analysis->runner, analysis->launch,
						    outputs[REFERENCE], outputs[OTHER], &arena);
	tested.agreement = analysis_agreement(analysis, outputs[REFERENCE], outputs[OTHER]);
	tested.remaining = difference_error(judgement.differences);
	return tested;
}

struct tested_fix fix_try_on_both(const struct launch_analysis *analysis,
				  const struct variation *variation)
{
	return fix_try(analysis, &(struct fix){.setups = {analysis->sides[REFERENCE].setup,
							  analysis->sides[OTHER].setup},
					       .variations = {*variation, *variation}});
}

/* The shortest of several times, since the first may generate code and any may be disturbed. */
static uint64_t best_time(const struct launch_analysis *analysis, const struct setup *setup,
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

static void measure_cost(const struct launch_analysis *analysis, struct remedy *remedy,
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

static const char *lasting_copy(const struct launch_analysis *analysis, const char *text)
{
	return text ? must(arena_strdup(analysis->result_arena, text)) : NULL;
}

static struct remedy describe(const struct launch_analysis *analysis, const struct setup *before,
			      const struct setup *after, const struct variation *variation)
{
	const struct launch *range = variation->range;
	struct remedy remedy = {
		.is_verified = true,
		.added_flags = lasting_copy(analysis, variation->added_flags),
		.dropped_flags = lasting_copy(analysis, variation->dropped_flags),
		.preamble = lasting_copy(analysis, variation->preamble),
		.patch = source_patch(analysis, variation->preamble, variation->texts),
	};

	if (range)
		remedy.local_size =
			ndrange_text(range->local, range->dimensions, analysis->result_arena);
	measure_cost(analysis, &remedy, before, after, variation);
	return remedy;
}

struct remedy remedy_from_fix(const struct launch_analysis *analysis,
			      const struct tested_fix *tested)
{
	size_t side = side_to_time(analysis, tested);
	const struct variation *variation = &tested->fix.variations[side];
	struct remedy remedy = describe(analysis, &analysis->sides[side].setup,
					&tested->fix.setups[side], variation);

	assert(tested->agreement != AGREEMENT_NONE);
	remedy.agreement = tested->agreement;
	/* A changed range or input fits only this launch, so the fix is not kept for others. */
	if (!variation->range && !variation->inputs && !variation->arguments)
		remedy.fix =
			must(arena_copy(analysis->result_arena, &tested->fix, sizeof tested->fix));
	return remedy;
}

struct remedy remedy_from_variation(const struct launch_analysis *analysis,
				    const struct setup *setup, const struct variation *variation)
{
	return describe(analysis, setup, setup, variation);
}
