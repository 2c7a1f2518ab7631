#include "replay/sequence/printf_replay.h"

#include "lib/compare/printf_text.h"
#include "lib/program/quirks.h"
#include "replay/sequence/replayer_private.h"

/* The recorded side of one launch. */
struct rerun {
	struct replayer *replayer;
	const struct command *command;
	const struct kernel *kernel;
	const struct catalog *catalog;
	const struct target *target;
	/* The program has program-scope variables, so the launch must run exactly once. */
	bool has_globals;
	bool has_run, has_failed;
	struct error *err;
};

static const struct target *find_device(const struct catalog *catalog, const struct device *device)
{
	struct error ignored;
	const struct target *target = catalog_default(catalog, device, &ignored);

	return target && device_is_same(&target->device, device) ? target : NULL;
}

/* Finds the recording device, wherever it is installed. The target is NULL if it is absent. */
static void choose_device(struct rerun *rerun, const struct launch_result *result)
{
	const struct replay_settings *settings = &rerun->replayer->settings;

	rerun->catalog = settings->catalog;
	rerun->target = find_device(rerun->catalog, result->recorded);
	if (!rerun->target && settings->side->icd) {
		rerun->catalog = replayer_all_devices(rerun->replayer);
		rerun->target = find_device(rerun->catalog, result->recorded);
	}
}

/*
 * Changes to the environment that switch off the variables through which a driver would add flags;
 * NULL if none is set. The recorded flags already include what such variables added in the
 * recording.
 */
static const char *const *neutral_variables(struct arena *arena)
{
	const char **settings = NULL;
	size_t count = 0;

	for (const struct flag_variable *at = flag_variables; at->name; at++)
		if (getenv(at->name))
			*APPEND(arena, settings, count) =
				must(arena_printf(arena, "%s=%s", at->name, at->flag ? "0" : ""));
	if (count)
		*APPEND(arena, settings, count) = NULL;
	return settings;
}

static struct replayer *open_reference(const struct rerun *rerun)
{
	static const struct selection everything;
	struct replayer *replayer = rerun->replayer;
	struct arena *arena = &replayer->printf_replay.arena;
	struct side *side = must(arena_alloc(arena, 1, sizeof *side));
	struct replay_settings settings = {rerun->catalog, side, &everything,
					   .variables = neutral_variables(arena)};

	side->device = must(arena_printf(arena, "%zu", rerun->target->index));
	side->timeout_ns = replayer->settings.side->timeout_ns;
	return replayer_open_reference(replayer->reader, &settings, rerun->err);
}

static const char *run_recorded(void *context, const char **text, struct arena *arena)
{
	struct rerun *rerun = context;
	struct printf_replay *state = &rerun->replayer->printf_replay;
	size_t which = rerun->catalog == rerun->replayer->settings.catalog ? 0 : 1;
	struct replayer **reference = &state->references[which];
	struct launch_result run = {*rerun->command, .kernel = rerun->kernel};

	if (rerun->has_globals && rerun->has_run)
		return "a second run would change its program-scope variables";
	rerun->has_run = true;
	if (!*reference)
		*reference = open_reference(rerun);
	if (*reference)
		(*reference)->chosen = rerun->target;
	if (!*reference || replayer_run(*reference, &run, NULL, arena, rerun->err) < 0) {
		rerun->has_failed = true;
		return rerun->err->text;
	}
	*text = run.printed;
	return run.outputs ? NULL : run.reason;
}

static bool repeats_recorded_side(const struct rerun *rerun, const struct launch_result *result)
{
	SCOPED_ARENA(arena);

	return rerun->target == result->target && !result->has_drift &&
	       !side_changes_launches(rerun->replayer->settings.side) && !neutral_variables(&arena);
}

int printf_replay_judge(struct replayer *replayer, const struct command *recorded,
			struct launch_result *result, struct arena *arena, struct error *err)
{
	const struct compare_options *compare_options = replayer->settings.compare_options;

	if (!compare_options || compare_options->ignores_printf || !result->outputs)
		return 0;

	const struct printf_usage *usage = printf_usage_of(&replayer->printf_replay.printf_cache,
							   replayer->reader, result->kernel, err);
	if (!usage)
		return -1;
	if (!usage->program_may_print && !result->printed && !result->has_varying_text)
		return 0;

	int has_globals =
		usage->program_may_print ? replayer_launch_has_globals(replayer, result, err) : 0;
	if (has_globals < 0)
		return -1;

	struct rerun rerun = {replayer, recorded, result->kernel, .has_globals = has_globals,
			      .err = err};
	choose_device(&rerun, result);

	struct text_comparison comparison = {usage,
					     result->printed,
					     &result->range,
					     rerun.target != NULL,
					     repeats_recorded_side(&rerun, result),
					     run_recorded,
					     &rerun,
					     result->has_varying_text};
	if (replayer->compare_options && result->verdict <= VERDICT_CLOSE) {
		compare_printed_text(compare_options, &comparison, &result->judgement, arena);
		result->verdict = result->judgement.verdict;
		result->reason = result->judgement.reason;
	}
	if (has_globals && rerun.target && !rerun.has_run)
		run_recorded(&rerun, &(const char *){NULL}, arena);
	return rerun.has_failed ? -1 : 0;
}

void printf_replay_free(struct printf_replay *state)
{
	for (size_t i = 0; i < COUNT_OF(state->references); i++)
		replayer_close(state->references[i]);
	printf_cache_free(&state->printf_cache);
	arena_free(&state->arena);
}
