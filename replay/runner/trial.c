/* One launch, from its plan to a verdict that is its own doing and no earlier kernel's. */
#include <inttypes.h>

#include "lib/compare/text.h"
#include "replay/runner/attempt.h"
#include "replay/runner/build/untested.h"
#include "replay/runner/plan/foreign.h"

/* After so many in a row, a kernel's further launches are not worth the wait. */
#define MOST_TIMEOUTS 5
#define MOST_CRASHES 50

/* Fresh processes in which a difference may recur, and differences that are worth that cost. */
#define CONFIRMATIONS 3
#define MOST_RECHECKS 8

static void note_passing_crash(struct trial *trial)
{
	trial->untested = "it crashed before it ran well in a fresh process";
	notes_add(&trial->replayer->notes,
		  "launch %" PRId64 " crashed, then ran well in a fresh process: it is not "
		  "deterministic, or an earlier kernel wrote out of bounds",
		  trial->result->command.launch.number);
}

/*
 * In a second process, so that the first keeps its programs. But a GPU may admit only one process,
 * or have memory for only one.
 */
static int attempt_afresh(struct trial *trial, struct worker *worker, struct error *err)
{
	struct worker fresh = {worker->target, worker->stage, .profiling = worker->profiling,
			       .initialized_memory = worker->initialized_memory};
	int status = attempt(trial, &fresh, err);

	worker_stop(&fresh);
	if (status < 0 || trial->result->outputs || !worker->child.pid)
		return status;
	worker_stop(worker);
	return attempt_afresh(trial, worker, err);
}

static int confirm_difference(struct trial *trial, struct worker *worker, struct error *err)
{
	struct launch_result *result = trial->result;
	int status = 0;

	trial->replayer->rechecks++;
	for (unsigned i = 0; i < CONFIRMATIONS && status == 0; i++) {
		status = attempt_afresh(trial, worker, err);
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
	return replayer->judge && result->verdict == VERDICT_DIVERGED &&
	       replayer->rechecks < MOST_RECHECKS &&
	       (!replayer->has_headline ||
		(!result->has_drift &&
		 is_far_worse(gravity_of(&result->judgement), replayer->headline)));
}

static bool is_worse(const struct launch_result *a, const struct launch_result *b)
{
	struct magnitude x = magnitude_of_worst(&a->judgement),
			 y = magnitude_of_worst(&b->judgement);

	if (a->verdict != b->verdict)
		return verdict_rank(a->verdict) > verdict_rank(b->verdict);
	return magnitude_exceeds(&x, &y);
}

/* Leaves the worst run in the result, since a launch that differs at times is not the same. */
static int repeat(struct trial *trial, struct worker *worker, struct error *err)
{
	struct replayer *replayer = trial->replayer;
	struct launch_result *result = trial->result, worst = *result;
	struct sampling sampling = {replayer->judge, replayer->types, &result->command,
				    .arena = &replayer->copies};
	uint64_t runs = replayer->settings.repeat;
	const struct printing *printing =
		printing_of(&replayer->printed.printings, replayer->reader, result->kernel, err);
	int status =
		printing ? sampling_add(&sampling, result->outputs, &result->judgement, err) : -1;
	bool has_varying_text = false;

	worst.outputs = sampling.first;
	while (status == 0 && sampling.spread.runs < runs &&
	       (status = attempt(trial, worker, err)) == 0 && result->outputs) {
		status = sampling_add(&sampling, result->outputs, &result->judgement, err);
		has_varying_text |= text_varies(worst.printed, result->printed, &result->range,
						printing->traits);
		if (is_worse(result, &worst)) {
			worst = *result;
			worst.outputs = sampling_keep(&sampling, result->outputs);
		}
	}

	struct spread spread = sampling_end(&sampling);
	if (status == 0 && !result->outputs && worst.verdict != VERDICT_DIVERGED) {
		result->reason =
			must(arena_printf(trial->arena, "only when repeated: %s", result->reason));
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

static int repeat_if_asked(struct trial *trial, struct worker *worker, struct error *err)
{
	struct replayer *replayer = trial->replayer;

	if (replayer->settings.repeat < 2 || !replayer->judge || !trial->result->outputs)
		return 0;

	int has_state = globals_exist(&replayer->globals, trial->history, err);
	if (has_state > 0) {
		trial->untested = "it was not repeated";
		notes_add(&replayer->notes, "kernels whose program has program-scope variables "
					    "are not repeated, since a run changes those");
	}
	return has_state ? MIN(has_state, 0) : repeat(trial, worker, err);
}

/* Whether a fresh process would do: it lacks what launches left in program-scope variables. */
static int can_start_afresh(struct trial *trial, struct error *err)
{
	int has_state = trial->history->has_run
				? globals_exist(&trial->replayer->globals, trial->history, err)
				: 0;

	return has_state < 0 ? -1 : !has_state;
}

static int attempt_fairly(struct trial *trial, struct error *err)
{
	struct replayer *replayer = trial->replayer;
	struct worker *worker = &replayer->workers[trial->result->target->index];
	bool may_be_damaged = worker->launches || trial->early;
	int can = 0;

	if (attempt(trial, worker, err) < 0)
		return -1;
	if (may_be_damaged && trial->outcome.kind == OUTCOME_CRASHED) {
		can = can_start_afresh(trial, err);
		if (can < 0 || (can && attempt(trial, worker, err) < 0))
			return -1;
		if (trial->outcome.kind == OUTCOME_DONE)
			note_passing_crash(trial);
		may_be_damaged = false;
	}
	if (repeat_if_asked(trial, worker, err) < 0)
		return -1;
	if (!may_be_damaged || trial->result->spread.results > 1 ||
	    !is_headline(replayer, trial->result))
		return 0;
	can = can_start_afresh(trial, err);
	return can > 0 ? confirm_difference(trial, worker, err) : can;
}

/*
 * Following such a pointer mostly leads to a crash. Unused bytes of an allocation can look like one
 * too, so it explains a difference only where the kernel has no other pointers to follow.
 */
static int excuse_foreign_pointers(struct trial *trial, struct error *err)
{
	struct launch_result *result = trial->result;
	struct types *types = trial->replayer->types;
	bool has_crashed = trial->outcome.kind == OUTCOME_CRASHED;

	if (!has_crashed && result->verdict != VERDICT_DIVERGED)
		return 0;

	int found = has_crashed ? has_foreign_pointer(&trial->plan, types, err)
				: has_only_foreign_pointers(&result->command, types, err);
	if (found > 0)
		result_skip(result,
			    arena_printf(trial->arena, FOREIGN_POINTER_REASON " (%s)",
					 has_crashed ? result->reason : "its results differ"));
	return MIN(found, 0);
}

/* SVM lies elsewhere for each launch, so a pointer that an earlier one has kept leads astray. */
static int excuse_kept_pointers(struct trial *trial, struct error *err)
{
	bool has_gone_wrong = trial->result->verdict == VERDICT_DIVERGED ||
			      (trial->result->verdict == VERDICT_FAILED &&
			       trial->outcome.kind == OUTCOME_CRASHED);

	if (!has_gone_wrong || !trial->history->has_run)
		return 0;

	int found = may_follow_kept_pointer(&trial->plan, trial->replayer->types,
					    trial->history->build, err);
	if (found > 0)
		result_skip(trial->result,
			    "its program-scope variables may hold a pointer from an earlier "
			    "launch, which cannot be relocated");
	return MIN(found, 0);
}

/* A difference is real in any case, but a match says nothing about a change that was not made. */
static void skip_untested_match(struct trial *trial)
{
	struct launch_result *result = trial->result;
	const char *untested =
		result->recipe->untested ? result->recipe->untested : trial->untested;

	if (trial->replayer->judge && untested && result->verdict < VERDICT_DIVERGED)
		result_skip(result, arena_printf(trial->arena, UNTESTED_MATCH, untested));
}

struct kernel_record *kernel_record_of(struct replayer *replayer, uint64_t id)
{
	return MAP_GET(&replayer->kernels, id, struct kernel_record);
}

int trial_run(struct replayer *replayer, struct launch_result *result,
	      const struct build_history *history, struct early_run *early, struct arena *arena,
	      struct error *err)
{
	struct trial trial = {replayer, result,
			      history,	kernel_record_of(replayer, result->kernel->id),
			      early,	.arena = arena};

	arena_free(&replayer->copies);
	if (trial.record->timeouts >= MOST_TIMEOUTS || trial.record->crashes >= MOST_CRASHES) {
		result_skip(result, trial.record->crashes
					    ? "not tried, since its kernel kept crashing"
					    : "not tried, since its kernel kept timing out");
		return 0;
	}
	if (attempt_fairly(&trial, err) < 0 || excuse_foreign_pointers(&trial, err) < 0 ||
	    excuse_kept_pointers(&trial, err) < 0)
		return -1;
	skip_untested_match(&trial);
	if (result->has_drift || result->verdict == VERDICT_SKIPPED)
		result->spread.standing = STANDING_UNKNOWN;
	if (is_headline(replayer, result)) {
		replayer->has_headline = true;
		replayer->headline = gravity_of(&result->judgement);
	}
	return 0;
}
