/* One launch, from its plan to a verdict that is its own doing and no earlier kernel's. */
#include <inttypes.h>

#include "base/clock.h"
#include "replay/foreign.h"
#include "replay/plan.h"
#include "replay/program/sources.h"
#include "replay/replayer_private.h"

/* Without --timeout a kernel gets this, and a multiple of its recorded time. */
#define BASE_LIMIT_NS (30 * NS_PER_S)
#define SLOWDOWN 20
#define SIMULATOR_SLOWDOWN 500

/* After so many in a row, a kernel's further launches are not worth the wait. */
#define MOST_TIMEOUTS 5
#define MOST_CRASHES 50

/* Fresh processes in which a difference may recur, and differences that are worth that cost. */
#define CONFIRMATIONS 3
#define MOST_RECHECKS 8

#define QUOTED_LENGTH 200

struct trial {
	struct replayer *replayer;
	struct launch_result *result;
	const struct build_history *history;
	struct kernel_record *record;
	struct plan plan;
	/* Whether the inputs on the stage have been overwritten. */
	bool is_spent;
	struct outcome outcome;
	struct arena *arena;
};

static struct kernel_record *record_of(struct replayer *replayer, uint64_t id)
{
	struct kernel_record *record;

	HASH_FIND(hh, replayer->kernels, &id, sizeof id, record);
	if (!record) {
		record = must(arena_alloc(&replayer->arena, 1, sizeof *record));
		record->id = id;
		HASH_ADD(hh, replayer->kernels, id, sizeof id, record);
	}
	return record;
}

static uint64_t time_limit(const struct trial *trial)
{
	const struct launch_result *result = trial->result;
	uint64_t given = trial->replayer->settings.side->timeout_ns;
	bool is_simulated = device_is_from(&result->target->device, PLATFORM_OCLGRIND);

	if (given)
		return given;
	return BASE_LIMIT_NS + MIN(result->command.duration_ns, 3600 * NS_PER_S) *
				       (is_simulated ? SIMULATOR_SLOWDOWN : SLOWDOWN);
}

/* The line of `text` that holds `at`, without leading space. */
static const char *line_around(const char *text, const char *at, struct arena *arena)
{
	while (at > text && at[-1] != '\n')
		at--;
	at += strspn(at, " \t");
	return must(arena_copy(arena, at, MIN(strcspn(at, "\r\n"), QUOTED_LENGTH)));
}

/* A compiler's first error, or else the last line before LLVM's appeal for a bug report. */
static const char *telling_line(const char *text, struct arena *arena)
{
	const char *at = strstr(text, "error:");

	if (at)
		return line_around(text, at, arena);

	const char *end = strstr(text, "\nPLEASE submit a bug report");
	for (at = end ? end : strchr(text, '\0'); at > text && strchr(" \t\r\n", *at);)
		at--;
	return line_around(text, at, arena);
}

static void skip(struct launch_result *result, const char *reason)
{
	result->verdict = VERDICT_SKIPPED;
	result->reason = must(reason);
	result->judgement = (struct judgement){0};
}

static void explain_failure(struct trial *trial)
{
	const struct outcome *outcome = &trial->outcome;
	struct launch_result *result = trial->result;
	const char *missing = outcome->log
				      ? missing_extension(outcome->log, result->recorded,
							  &result->target->device, trial->arena)
				      : NULL;

	result->verdict = outcome->kind == OUTCOME_UNSUPPORTED ? VERDICT_SKIPPED : VERDICT_FAILED;
	result->reason = outcome->reason;
	result->log = outcome->log ? outcome->log : outcome->printed;

	const char *line = result->log ? telling_line(result->log, trial->arena) : "";
	if (missing)
		skip(result, arena_printf(trial->arena, "the device lacks %s", missing));
	else if (*line && outcome->kind != OUTCOME_TIMED_OUT)
		result->reason = must(arena_printf(trial->arena, "%s: %s", outcome->reason, line));
}

/* Oclgrind carries on after a fault, and prints it above a line that names the kernel. */
static void note_oclgrind_report(struct trial *trial)
{
	const char *text = trial->outcome.printed;
	const char *at = text ? strstr(text, "\n\tKernel: ") : NULL;

	if (!at || trial->record->was_reported_by_oclgrind ||
	    !device_is_from(&trial->result->target->device, PLATFORM_OCLGRIND))
		return;
	trial->record->was_reported_by_oclgrind = true;
	notes_add(&trial->replayer->notes, "Oclgrind on launch %" PRId64 " (%s): %s",
		  trial->result->command.launch.number, trial->result->kernel->name,
		  line_around(text, at, trial->arena));
}

static int judge_outputs(struct trial *trial, struct error *err)
{
	struct replayer *replayer = trial->replayer;
	struct launch_result *result = trial->result;
	const struct launch_job *job = &trial->plan.job;
	struct byte_source *outputs =
		must(arena_alloc(trial->arena, job->block_count, sizeof *outputs));

	for (size_t i = 0; i < job->block_count; i++) {
		outputs[i].data = replayer->stage.data + job->blocks[i].place;
		outputs[i].content = content_of(outputs[i].data, job->blocks[i].size, NULL, NULL);
		stage_remember(&replayer->stage, job->blocks[i].place, outputs[i].content);
	}
	result->outputs = outputs;
	result->duration_ns = trial->outcome.duration_ns;
	if (result->command.state != STATE_DONE) {
		skip(result, "it ran to its end here, but the capture has no result for it");
		return 0;
	}
	if (judge_launch(replayer->settings.judge, replayer->types, &result->command, outputs,
			 &result->judgement, trial->arena, err) < 0)
		return -1;
	result->verdict = result->judgement.verdict;
	if (result->verdict == VERDICT_DIVERGED && result->command.doubt)
		skip(result, result->command.doubt);
	return 0;
}

static int attempt(struct trial *trial, struct worker *worker, struct error *err)
{
	struct replayer *replayer = trial->replayer;
	struct launch_result *result = trial->result;

	result->reason = result->log = NULL;
	result->outputs = NULL;
	result->judgement = (struct judgement){0};
	if (trial->is_spent && plan_load(&trial->plan, replayer->reader, &replayer->stage, err) < 0)
		return -1;
	trial->outcome = builder_build(&replayer->builder, worker, result->recipe,
				       replayer->settings.side->timeout_ns);
	if (trial->outcome.kind == OUTCOME_DONE) {
		trial->is_spent = true;
		trial->outcome =
			worker_launch(worker, &trial->plan.job, time_limit(trial), trial->arena);
		trial->record->crashes =
			trial->outcome.kind == OUTCOME_CRASHED ? trial->record->crashes + 1 : 0;
		trial->record->timeouts =
			trial->outcome.kind == OUTCOME_TIMED_OUT ? trial->record->timeouts + 1 : 0;
		note_oclgrind_report(trial);
	}
	if (trial->outcome.kind == OUTCOME_DONE)
		return judge_outputs(trial, err);
	explain_failure(trial);
	return 0;
}

static int retry_crash(struct trial *trial, struct worker *worker, struct error *err)
{
	if (attempt(trial, worker, err) < 0)
		return -1;
	if (trial->outcome.kind == OUTCOME_DONE)
		notes_add(&trial->replayer->notes,
			  "launch %" PRId64
			  " crashed, then ran well in a fresh process: an earlier "
			  "kernel may write out of bounds",
			  trial->result->command.launch.number);
	return 0;
}

/* In a second process, so that the first keeps its programs if the difference is real. */
static int confirm_difference(struct trial *trial, struct worker *worker, struct error *err)
{
	struct worker fresh = {worker->target, worker->stage, .profiling = worker->profiling};
	struct launch_result *result = trial->result;
	int status = 0;

	trial->replayer->rechecks++;
	for (unsigned i = 0; i < CONFIRMATIONS && status == 0; i++) {
		status = attempt(trial, &fresh, err);
		worker_stop(&fresh);
		if (result->verdict >= VERDICT_DIVERGED)
			break;
	}
	if (status == 0 && result->verdict < VERDICT_DIVERGED) {
		worker_stop(worker);
		skip(result, "it differed once, but not in a fresh process: it is not "
			     "deterministic, or an earlier kernel wrote out of bounds");
	}
	return status;
}

static bool is_headline(const struct replayer *replayer, const struct launch_result *result)
{
	return result->verdict == VERDICT_DIVERGED && replayer->rechecks < MOST_RECHECKS &&
	       (!replayer->has_headline ||
		is_far_worse(gravity_of(&result->judgement), replayer->headline));
}

static int attempt_fairly(struct trial *trial, struct error *err)
{
	struct replayer *replayer = trial->replayer;
	struct worker *worker = &replayer->workers[trial->result->target->index];
	bool may_be_damaged = worker->launches;

	if (attempt(trial, worker, err) < 0)
		return -1;

	bool crashed = trial->outcome.kind == OUTCOME_CRASHED;
	if (!may_be_damaged || !(crashed || is_headline(replayer, trial->result)))
		return 0;

	/* A fresh process would lack what earlier launches left in program-scope variables. */
	int has_state = trial->history->has_run
				? globals_exist(&replayer->globals, trial->history, err)
				: 0;
	if (has_state)
		return MIN(has_state, 0);
	return crashed ? retry_crash(trial, worker, err) : confirm_difference(trial, worker, err);
}

/*
 * Asked only after a crash, which is what following such a pointer leads to. Unused bytes of an
 * allocation can look like one too, and must not explain away a difference.
 */
static int excuse_foreign_pointers(struct trial *trial, struct error *err)
{
	if (trial->outcome.kind != OUTCOME_CRASHED)
		return 0;

	int found = has_foreign_pointer(&trial->plan, trial->replayer->types, err);
	if (found > 0)
		skip(trial->result,
		     arena_printf(trial->arena,
				  "its data holds a pointer outside every SVM and USM "
				  "allocation, which cannot be relocated (%s)",
				  trial->result->reason));
	return MIN(found, 0);
}

int trial_run(struct replayer *replayer, struct launch_result *result,
	      const struct build_history *history, struct arena *arena, struct error *err)
{
	struct trial trial = {replayer, result, history, record_of(replayer, result->kernel->id),
			      .arena = arena};
	struct planner planner = {replayer->reader, replayer->settings.side, result->recorded,
				  &result->target->device, &replayer->stage};

	if (trial.record->timeouts >= MOST_TIMEOUTS || trial.record->crashes >= MOST_CRASHES) {
		skip(result, trial.record->crashes ? "not tried, since its kernel kept crashing"
						   : "not tried, since its kernel kept timing out");
		return 0;
	}
	if (plan_launch(&trial.plan, &planner, &result->command, arena, err) < 0)
		return -1;
	if (trial.plan.obstacle) {
		skip(result, trial.plan.obstacle);
		return 0;
	}
	trial.plan.job.program = result->recipe->key;
	result->range = trial.plan.job.range;
	if (attempt_fairly(&trial, err) < 0 || excuse_foreign_pointers(&trial, err) < 0)
		return -1;
	if (is_headline(replayer, result)) {
		replayer->has_headline = true;
		replayer->headline = gravity_of(&result->judgement);
	}
	return 0;
}
