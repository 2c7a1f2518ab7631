#include "analysis/explain/observe/checked_launch.h"

#include "analysis/explain/observe/kernel_use.h"

static const char *make_and_observe(const struct launch_analysis *analysis,
				    struct checked_launch *checked)
{
	const char *reason = NULL;
	const struct code *code = analysis_code(analysis, &analysis->check_side.setup, &reason);

	if (code)
		checked->build = checked_build_make(code, &reason, analysis->scratch);
	if (!checked->build)
		return reason;
	checked->run =
		checked_build_run(checked->build, &(struct checked_settings){0}, analysis->scratch);
	return checked->run.execution.reason;
}

const struct checked_launch *analysis_checked_launch(const struct launch_analysis *analysis)
{
	struct launch_cache *cache = analysis->shared;

	if (cache->checked)
		return cache->checked;
	cache->checked = must(arena_alloc(&cache->scratch, 1, sizeof *cache->checked));

	const char *reason = make_and_observe(analysis, cache->checked);
	if (reason)
		cache->checked->reason = analysis_printf(analysis, "%s", reason);
	return cache->checked;
}

struct checked_run checked_launch_rerun(const struct checked_launch *checked,
					const enum check_mode *modes, struct arena *arena)
{
	struct checked_settings settings = {
		modes, .limit_ns = time_limit_after(checked->run.execution.duration_ns)};

	return checked_build_run(checked->build, &settings, arena);
}
