#include "analysis/explain/observe/operations/checked_launch.h"

#include "analysis/explain/observe/kernel_use.h"

/*
 * The checks slow a kernel down many times, so a run gets only a third of the budget. But it gets
 * this long at least, since some drivers generate the code when the kernel first runs.
 */
#define MIN_LIMIT_NS (10 * NS_PER_S)

static const char *make_and_observe(const struct launch_analysis *analysis,
				    const struct setup *setup, struct checked_launch *checked)
{
	const char *reason = NULL;
	const struct code *code = analysis_code(analysis, setup, &reason);

	if (code)
		checked->build = checked_build_make(code, &reason, analysis->scratch);
	if (!checked->build)
		return reason;

	struct checked_settings settings = {.limit_ns = MIN_LIMIT_NS};
	/* With its stray accesses suppressed, a launch that crashed may loop up to a wild bound. */
	if (!analysis->has_crashed)
		settings.limit_ns = MAX(analysis->explainer->settings.budget_ns / 3, MIN_LIMIT_NS);
	checked->run = checked_build_run(checked->build, &settings, analysis->scratch);
	return checked->run.execution.reason;
}

static bool has_stray_access(const struct checked_run *run)
{
	for (size_t i = 0; i < run->violation_count; i++)
		if (check_kind_is_bounds(run->violations[i].check->kind))
			return true;
	return false;
}

/*
 * Optimisers have miscompiled checked builds around barriers, which then report wild indices. If
 * the build without the optimiser reports none, that build takes the other's place.
 */
static void confirm_strays(const struct launch_analysis *analysis, struct checked_launch *checked)
{
	if (!has_stray_access(&checked->run) || !kernel_may_use(analysis, USES_BARRIERS))
		return;

	struct checked_launch unoptimised = {0};
	struct setup setup = {analysis->check_side.setup.target, &analysis->explainer->unoptimised};
	if (!make_and_observe(analysis, &setup, &unoptimised) &&
	    !has_stray_access(&unoptimised.run))
		*checked = unoptimised;
}

const struct checked_launch *analysis_checked_launch(const struct launch_analysis *analysis)
{
	struct launch_cache *cache = analysis->shared;

	if (cache->checked)
		return cache->checked;
	cache->checked = must(arena_alloc(&cache->scratch, 1, sizeof *cache->checked));

	const char *reason =
		make_and_observe(analysis, &analysis->check_side.setup, cache->checked);
	if (reason)
		cache->checked->reason = analysis_printf(analysis, "%s", reason);
	else
		confirm_strays(analysis, cache->checked);
	return cache->checked;
}

struct checked_run checked_launch_rerun(const struct checked_launch *checked,
					const enum check_mode *modes, struct arena *arena)
{
	struct checked_settings settings = {
		modes, .limit_ns = time_limit_after(checked->run.execution.duration_ns)};

	return checked_build_run(checked->build, &settings, arena);
}
