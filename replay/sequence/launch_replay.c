/*
 * Executes one launch as often as it takes to get a verdict that is the launch's own doing, and
 * neither an earlier kernel's nor a limit of the replay's.
 */
#include <inttypes.h>

#include "lib/compare/printf_text.h"
#include "replay/runner/compile/untested.h"
#include "replay/runner/plan/foreign_pointers.h"
#include "replay/sequence/launch_replay.h"

static void note_transient_crash(struct launch_replay *replay)
{
	replay->untested = CRASHED_BEFORE_RETRY;
	notes_add(replay->replayer->notes,
		  "launch %" PRId64 " crashed, then ran well in a fresh process: it is not "
		  "deterministic, or an earlier kernel wrote out of bounds",
		  replay->result->command.launch.number);
}

static int recheck_difference(struct launch_replay *replay, struct error *err)
{
	struct launch_result *result = replay->result;
	int status = 0;

	replay->replayer->rechecked_launches++;
	for (unsigned i = 0; i < RECHECKS_PER_LAUNCH && status == 0; i++) {
		status = execute_and_judge(replay, &(struct variation){.is_recheck = true}, err);
		if (result->verdict >= VERDICT_DIVERGED)
			break;
	}
	if (status == 0 && result->verdict < VERDICT_DIVERGED) {
		/* The lasting worker may be damaged, so later launches get a new one. */
		worker_stop(runner_lasting_worker(replay->replayer->runner, &replay->setup));
		result_skip(result, "it differed once, but not in a fresh process: it is not "
				    "deterministic, or an earlier kernel wrote out of bounds");
	}
	return status;
}

/*
 * Whether the report may single this divergence out: it is the first, or far worse than the last
 * such one. In a chain, a difference that grew from drifted inputs does not count as worse.
 */
static bool is_headline(const struct replayer *replayer, const struct launch_result *result)
{
	if (!replayer->compare_options || result->verdict != VERDICT_DIVERGED ||
	    replayer->rechecked_launches >= MAX_RECHECKED_LAUNCHES)
		return false;
	if (!replayer->has_headline)
		return true;
	return !result->has_drift &&
	       severity_is_far_worse(judgement_severity(&result->judgement), replayer->headline);
}

static bool is_worse(const struct launch_result *a, const struct launch_result *b)
{
	struct difference_stats x = difference_stats_of_worst(&a->judgement),
				y = difference_stats_of_worst(&b->judgement);

	if (a->verdict != b->verdict)
		return verdict_rank(a->verdict) > verdict_rank(b->verdict);
	return difference_stats_exceed(&x, &y);
}

/*
 * Carries out --repeat. The worst execution is left in the result, since a launch that differs only
 * at times still differs.
 */
static int repeat(struct launch_replay *replay, struct error *err)
{
	struct replayer *replayer = replay->replayer;
	struct launch_result *result = replay->result, worst = *result;
	struct spread_meter meter = {replayer->compare_options, replayer->types, &result->command,
				     .arena = &replayer->copies};
	uint64_t runs = replayer->settings.repeat;
	const struct printf_usage *usage = printf_usage_of(&replayer->printf_replay.printf_cache,
							   replayer->reader, result->kernel, err);
	int status =
		usage ? spread_meter_add(&meter, result->outputs, &result->judgement, err) : -1;
	bool has_varying_text = false;

	worst.outputs = meter.first;
	while (status == 0 && meter.spread.runs < runs) {
		status = execute_and_judge(replay, &(struct variation){.is_repeat = true}, err);
		if (status < 0 || !result->outputs)
			break;
		status = spread_meter_add(&meter, result->outputs, &result->judgement, err);
		has_varying_text |=
			text_varies(worst.printed, result->printed, &result->range, usage->traits);
		if (is_worse(result, &worst)) {
			worst = *result;
			worst.outputs = spread_meter_copy_outputs(&meter, result->outputs);
		}
	}

	struct spread spread = spread_meter_finish(&meter);
	if (status == 0 && !result->outputs && worst.verdict != VERDICT_DIVERGED) {
		result->reason =
			must(arena_printf(replay->arena, "only when repeated: %s", result->reason));
		return 0;
	}
	if (status == 0 && !result->outputs)
		notes_add(replayer->notes, "when launch %" PRId64 " was repeated, %s",
			  result->command.launch.number, result->reason);
	*result = worst;
	result->spread = spread;
	result->has_varying_text = has_varying_text;
	return status;
}

static int repeat_if_asked(struct launch_replay *replay, struct error *err)
{
	struct replayer *replayer = replay->replayer;

	if (replayer->settings.repeat < 2 || !replayer->compare_options || !replay->result->outputs)
		return 0;

	int has_globals = globals_exist(&replayer->globals, replay->launch.history, err);
	if (has_globals < 0)
		return -1;
	if (!has_globals)
		return repeat(replay, err);
	replay->untested = "it was not repeated";
	notes_add(replayer->notes, "kernels whose program has program-scope variables "
				   "are not repeated, since a run changes those");
	return 0;
}

static int execute_until_sure(struct launch_replay *replay, struct error *err)
{
	if (execute_and_judge(replay, NULL, err) < 0)
		return -1;

	bool is_suspect = replay->execution.is_suspect;
	if (replay->execution.is_retry && replay->execution.kind == OUTCOME_DONE)
		note_transient_crash(replay);
	if (repeat_if_asked(replay, err) < 0)
		return -1;
	/* A launch whose repeats differ from each other has already shown the cause. */
	if (!is_suspect || replay->result->spread.results > 1 ||
	    !is_headline(replay->replayer, replay->result))
		return 0;

	int allowed = policy_allows_fresh_process(&replay->launch, err);
	return allowed > 0 ? recheck_difference(replay, err) : allowed;
}

/*
 * Skips a launch that went wrong and has a foreign pointer. Following one mostly leads to a crash.
 * But unused bytes can look like a foreign pointer too, so it excuses a mere difference only if the
 * launch has no valid pointers to follow.
 */
static int excuse_foreign_pointers(struct launch_replay *replay, struct error *err)
{
	struct launch_result *result = replay->result;
	struct types *types = replay->replayer->types;
	bool has_crashed = replay->execution.kind == OUTCOME_CRASHED;

	if (!has_crashed && result->verdict != VERDICT_DIVERGED)
		return 0;

	int found = has_crashed ? has_foreign_pointer(replay->execution.plan, types, err)
				: has_only_foreign_pointers(&result->command, types, err);
	if (found > 0)
		result_skip(result,
			    arena_printf(replay->arena, FOREIGN_POINTER_REASON " (%s)",
					 has_crashed ? result->reason : "its results differ"));
	return MIN(found, 0);
}

/* SVM gets new addresses for each launch, so a pointer that an earlier launch has kept is wrong. */
static int excuse_kept_pointers(struct launch_replay *replay, struct error *err)
{
	bool has_gone_wrong = replay->result->verdict == VERDICT_DIVERGED ||
			      (replay->result->verdict == VERDICT_FAILED &&
			       replay->execution.kind == OUTCOME_CRASHED);

	if (!has_gone_wrong || !replay->launch.history->has_run)
		return 0;

	int found = may_follow_kept_pointer(replay->execution.plan, replay->replayer->types,
					    replay->launch.history->build, err);
	if (found > 0)
		result_skip(replay->result,
			    "its program-scope variables may hold a pointer from an earlier "
			    "launch, which cannot be relocated");
	return MIN(found, 0);
}

/* A difference is real in any case, but a match says nothing about a change that was not made. */
static void skip_untested_match(struct launch_replay *replay)
{
	struct launch_result *result = replay->result;
	const char *untested =
		result->recipe->untested ? result->recipe->untested : replay->untested;

	if (replay->replayer->compare_options && untested && result->verdict < VERDICT_DIVERGED)
		result_skip(result, arena_printf(replay->arena, UNTESTED_MATCH, untested));
}

struct kernel_history *kernel_history_of(struct replayer *replayer, uint64_t id)
{
	return MAP_GET(&replayer->kernels, id, struct kernel_history);
}

int launch_replay_run(struct replayer *replayer, struct launch_result *result,
		      const struct build_history *history, struct pipelined_launch *pipelined,
		      struct arena *arena, struct error *err)
{
	struct launch_replay replay = {
		.replayer = replayer,
		.result = result,
		.kernel_history = kernel_history_of(replayer, result->kernel->id),
		.launch = {result->command, result->kernel, result->recorded, &replayer->globals,
			   .history = history},
		.setup = {result->target, replayer->settings.side},
		.pipelined = pipelined,
		.arena = arena,
	};
	const char *reason = failure_streak_why_give_up(&replay.kernel_history->failures);

	arena_free(&replayer->copies);
	if (reason) {
		result_skip(result, reason);
		return 0;
	}

	bool has_failed = execute_until_sure(&replay, err) < 0 ||
			  excuse_foreign_pointers(&replay, err) < 0 ||
			  excuse_kept_pointers(&replay, err) < 0;
	prepared_launch_free(&replay.launch);
	if (has_failed)
		return -1;
	skip_untested_match(&replay);
	if (result->has_drift || result->verdict == VERDICT_SKIPPED)
		result->spread.position = SPREAD_UNKNOWN;
	if (is_headline(replayer, result)) {
		replayer->has_headline = true;
		replayer->headline = judgement_severity(&result->judgement);
	}
	return 0;
}
