/* One launch, from its plan to a verdict that is its own doing and no earlier kernel's. */
#include <inttypes.h>

#include "lib/compare/printf_text.h"
#include "replay/runner/build/untested.h"
#include "replay/runner/plan/foreign_pointers.h"
#include "replay/sequence/launch_replay.h"

/* After so many in a row, a kernel's further launches are not worth the wait. */
#define MAX_TIMEOUTS 5
#define MAX_CRASHES 50

/* Fresh processes in which a difference may recur, and differences that are worth that cost. */
#define CONFIRMATIONS 3
#define MAX_RECHECKS 8

static void note_transient_crash(struct launch_replay *replay)
{
	replay->untested = "it crashed before it ran well in a fresh process";
	notes_add(&replay->replayer->notes,
		  "launch %" PRId64 " crashed, then ran well in a fresh process: it is not "
		  "deterministic, or an earlier kernel wrote out of bounds",
		  replay->result->command.launch.number);
}

/*
 * In a second process, so that the first keeps its programs. But a GPU may admit only one process,
 * or have memory for only one.
 */
static int attempt_afresh(struct launch_replay *replay, struct worker *worker, struct error *err)
{
	struct worker fresh = {worker->target, worker->staging, .profiling = worker->profiling,
			       .initialized_memory = worker->initialized_memory};
	int status = execute_and_judge(replay, &fresh, err);

	worker_stop(&fresh);
	if (status < 0 || replay->result->outputs || !worker->child.pid)
		return status;
	worker_stop(worker);
	return attempt_afresh(replay, worker, err);
}

static int confirm_difference(struct launch_replay *replay, struct worker *worker,
			      struct error *err)
{
	struct launch_result *result = replay->result;
	int status = 0;

	replay->replayer->rechecks++;
	for (unsigned i = 0; i < CONFIRMATIONS && status == 0; i++) {
		status = attempt_afresh(replay, worker, err);
		if (result->verdict >= VERDICT_DIVERGED)
			break;
	}
	if (status == 0 && result->verdict < VERDICT_DIVERGED) {
		worker_stop(worker);
		result_skip(result, "it differed once, but not in a fresh process: it is not "
				    "deterministic, or an earlier kernel wrote out of bounds");
	}
	return status;
}

/* In a chain, a difference that has grown is no news. */
static bool is_headline(const struct replayer *replayer, const struct launch_result *result)
{
	return replayer->compare_options && result->verdict == VERDICT_DIVERGED &&
	       replayer->rechecks < MAX_RECHECKS &&
	       (!replayer->has_headline ||
		(!result->has_drift && severity_is_far_worse(judgement_severity(&result->judgement),
							     replayer->headline)));
}

static bool is_worse(const struct launch_result *a, const struct launch_result *b)
{
	struct difference_stats x = difference_stats_of_worst(&a->judgement),
				y = difference_stats_of_worst(&b->judgement);

	if (a->verdict != b->verdict)
		return verdict_rank(a->verdict) > verdict_rank(b->verdict);
	return difference_stats_exceed(&x, &y);
}

/* Leaves the worst run in the result, since a launch that differs at times is not the same. */
static int repeat(struct launch_replay *replay, struct worker *worker, struct error *err)
{
	struct replayer *replayer = replay->replayer;
	struct launch_result *result = replay->result, worst = *result;
	struct spread_meter meter = {replayer->compare_options, replayer->types, &result->command,
				     .arena = &replayer->copies};
	uint64_t runs = replayer->settings.repeat;
	const struct printf_usage *usage = printf_usage_of(&replayer->printed.printf_cache,
							   replayer->reader, result->kernel, err);
	int status =
		usage ? spread_meter_add(&meter, result->outputs, &result->judgement, err) : -1;
	bool has_varying_text = false;

	worst.outputs = meter.first;
	while (status == 0 && meter.spread.runs < runs &&
	       (status = execute_and_judge(replay, worker, err)) == 0 && result->outputs) {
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
		notes_add(&replayer->notes, "when launch %" PRId64 " was repeated, %s",
			  result->command.launch.number, result->reason);
	*result = worst;
	result->spread = spread;
	result->has_varying_text = has_varying_text;
	return status;
}

static int repeat_if_asked(struct launch_replay *replay, struct worker *worker, struct error *err)
{
	struct replayer *replayer = replay->replayer;

	if (replayer->settings.repeat < 2 || !replayer->compare_options || !replay->result->outputs)
		return 0;

	int has_state = globals_exist(&replayer->globals, replay->history, err);
	if (has_state > 0) {
		replay->untested = "it was not repeated";
		notes_add(&replayer->notes, "kernels whose program has program-scope variables "
					    "are not repeated, since a run changes those");
	}
	return has_state ? MIN(has_state, 0) : repeat(replay, worker, err);
}

/* Whether a fresh process would do: it lacks what launches left in program-scope variables. */
static int can_start_afresh(struct launch_replay *replay, struct error *err)
{
	int has_state = replay->history->has_run
				? globals_exist(&replay->replayer->globals, replay->history, err)
				: 0;

	return has_state < 0 ? -1 : !has_state;
}

static int attempt_fairly(struct launch_replay *replay, struct error *err)
{
	struct replayer *replayer = replay->replayer;
	struct worker *worker = &replayer->workers[replay->result->target->index];
	bool is_suspect = worker->launches || replay->pipelined;
	int can = 0;

	if (execute_and_judge(replay, worker, err) < 0)
		return -1;
	if (is_suspect && replay->outcome.kind == OUTCOME_CRASHED) {
		can = can_start_afresh(replay, err);
		if (can < 0 || (can && execute_and_judge(replay, worker, err) < 0))
			return -1;
		if (replay->outcome.kind == OUTCOME_DONE)
			note_transient_crash(replay);
		is_suspect = false;
	}
	if (repeat_if_asked(replay, worker, err) < 0)
		return -1;
	if (!is_suspect || replay->result->spread.results > 1 ||
	    !is_headline(replayer, replay->result))
		return 0;
	can = can_start_afresh(replay, err);
	return can > 0 ? confirm_difference(replay, worker, err) : can;
}

/*
 * Following such a pointer mostly leads to a crash. Unused bytes of an allocation can look like one
 * too, so it explains a difference only where the kernel has no other pointers to follow.
 */
static int excuse_foreign_pointers(struct launch_replay *replay, struct error *err)
{
	struct launch_result *result = replay->result;
	struct types *types = replay->replayer->types;
	bool has_crashed = replay->outcome.kind == OUTCOME_CRASHED;

	if (!has_crashed && result->verdict != VERDICT_DIVERGED)
		return 0;

	int found = has_crashed ? has_foreign_pointer(&replay->plan, types, err)
				: has_only_foreign_pointers(&result->command, types, err);
	if (found > 0)
		result_skip(result,
			    arena_printf(replay->arena, FOREIGN_POINTER_REASON " (%s)",
					 has_crashed ? result->reason : "its results differ"));
	return MIN(found, 0);
}

/* SVM lies elsewhere for each launch, so a pointer that an earlier one has kept leads astray. */
static int excuse_kept_pointers(struct launch_replay *replay, struct error *err)
{
	bool has_gone_wrong = replay->result->verdict == VERDICT_DIVERGED ||
			      (replay->result->verdict == VERDICT_FAILED &&
			       replay->outcome.kind == OUTCOME_CRASHED);

	if (!has_gone_wrong || !replay->history->has_run)
		return 0;

	int found = may_follow_kept_pointer(&replay->plan, replay->replayer->types,
					    replay->history->build, err);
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
	struct launch_replay replay = {replayer,  result,
				       history,	  kernel_history_of(replayer, result->kernel->id),
				       pipelined, .arena = arena};

	arena_free(&replayer->copies);
	if (replay.record->timeouts >= MAX_TIMEOUTS || replay.record->crashes >= MAX_CRASHES) {
		result_skip(result, replay.record->crashes
					    ? "not tried, since its kernel kept crashing"
					    : "not tried, since its kernel kept timing out");
		return 0;
	}
	if (attempt_fairly(&replay, err) < 0 || excuse_foreign_pointers(&replay, err) < 0 ||
	    excuse_kept_pointers(&replay, err) < 0)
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
