/* Gets one execution of a launch from the pipeline or the runner, and gives the verdict on it. */
#include "replay/sequence/launch_replay.h"

#include <inttypes.h>

#include "lib/compare/printf_text.h"
#include "lib/driver/driver.h"
#include "lib/program/quirks.h"
#include "replay/runner/context_properties.h"

#define QUOTED_LENGTH 200

void result_skip(struct launch_result *result, const char *reason)
{
	result->verdict = VERDICT_SKIPPED;
	result->reason = must(reason);
	result->judgement = (struct judgement){0};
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
static const char *key_line(const char *text, struct arena *arena)
{
	const char *at = strstr(text, "error:");

	if (at)
		return line_around(text, at, arena);

	const char *end = strstr(text, "\nPLEASE submit a bug report");
	for (at = end ? end : strchr(text, '\0'); at > text && strchr(" \t\r\n", *at);)
		at--;
	return line_around(text, at, arena);
}

/* Neither the kernel nor the user is to blame if another device has smaller work-groups. */
static bool is_beyond_device(const struct launch_replay *replay)
{
	const struct side *side = replay->replayer->settings.side;
	const struct launch_result *result = replay->result;

	return (replay->execution.status == CL_INVALID_WORK_GROUP_SIZE ||
		replay->execution.status == CL_INVALID_WORK_ITEM_SIZE) &&
	       !side->local[0] && !side->edit_count &&
	       !device_is_same(result->recorded, &result->target->device);
}

static void report_failure(struct launch_replay *replay)
{
	const struct execution *execution = &replay->execution;
	struct launch_result *result = replay->result;
	const char *missing = execution->log
				      ? missing_extension(execution->log, result->recorded,
							  &result->target->device, replay->arena)
				      : NULL;

	result->verdict = execution->kind == OUTCOME_UNSUPPORTED || is_beyond_device(replay)
				  ? VERDICT_SKIPPED
				  : VERDICT_FAILED;
	result->reason = execution->reason;
	result->log = execution->log ? execution->log : execution->printed;

	const char *line = result->log ? key_line(result->log, replay->arena) : "";
	if (missing)
		result_skip(result, arena_printf(replay->arena, "the device lacks %s", missing));
	/* The kernel may be polling for a write that came while it was being recorded. */
	else if (execution->kind == OUTCOME_TIMED_OUT && result->command.doubt)
		result_skip(result, arena_printf(replay->arena, "%s: %s", execution->reason,
						 result->command.doubt));
	else if (*line && execution->kind != OUTCOME_TIMED_OUT)
		result->reason =
			must(arena_printf(replay->arena, "%s: %s", execution->reason, line));
}

/* Oclgrind carries on after a fault, which it reports just above a line that names the kernel. */
static void note_oclgrind_report(struct launch_replay *replay)
{
	const char *text = replay->execution.printed;
	const char *at = text ? strstr(text, "\n\tKernel: ") : NULL;

	if (!at || replay->kernel_history->was_reported_by_oclgrind ||
	    !device_is_from(&replay->result->target->device, PLATFORM_OCLGRIND))
		return;
	replay->kernel_history->was_reported_by_oclgrind = true;
	notes_add(replay->replayer->notes, "Oclgrind on launch %" PRId64 " (%s): %s",
		  replay->result->command.launch.number, replay->result->kernel->name,
		  line_around(text, at, replay->arena));
}

static enum verdict compare_digests(const struct launch_result *result)
{
	for (size_t i = 0; i < result->command.access_count; i++)
		if (!content_equal(&result->outputs[i].content, &result->command.accesses[i].after))
			return VERDICT_DIVERGED;
	return VERDICT_IDENTICAL;
}

static int judge_outputs(struct launch_replay *replay, struct error *err)
{
	struct replayer *replayer = replay->replayer;
	struct launch_result *result = replay->result;

	result->duration_ns = replay->execution.duration_ns;
	if (result->command.state != STATE_DONE) {
		result_skip(result, "it ran to its end here, but the capture has no result for it");
		return 0;
	}
	if (replayer->regenerator &&
	    regenerator_add_execution(replayer->regenerator, result, err) < 0)
		return -1;
	types_set_replayed(replayer->types, replayer->current_recipe->name.build,
			   &replayer->current_recipe->unit);
	if (!replayer->compare_options)
		result->judgement.verdict = compare_digests(result);
	else if (launch_compare(replayer->compare_options, replayer->types, &result->command,
				result->outputs, &result->judgement, replay->arena, err) < 0)
		return -1;
	result->verdict = result->judgement.verdict;
	result->reason = result->judgement.reason;
	if (result->verdict != VERDICT_DIVERGED)
		return 0;

	const char *doubt = result->command.doubt;
	if (!doubt)
		doubt = context_doubt(replayer->reader, &result->command, &result->target->device,
				      replay->arena);
	if (doubt)
		result_skip(result, doubt);
	return 0;
}

/* Takes the pipeline's execution if that will do, and else has the runner execute the launch. */
static int execute(struct launch_replay *replay, const struct variation *variation,
		   struct error *err)
{
	struct replayer *replayer = replay->replayer;
	struct pipelined_launch *pipelined = replay->pipelined;
	struct execution *execution = &replay->execution;
	int needs_retry = 0;

	replay->pipelined = NULL;
	if (pipelined &&
	    pipeline_collect(&replayer->pipeline, pipelined, execution, replay->arena)) {
		needs_retry = policy_needs_retry(&replay->launch, execution, err);
		if (needs_retry <= 0)
			return needs_retry;
	}
	pipeline_drain(&replayer->pipeline);
	*execution = runner_execute(replayer->runner, &replay->launch, &replay->setup, variation,
				    replay->arena);
	if (needs_retry)
		execution->is_retry = true;
	return runner_error(replayer->runner) ? fail(err, "%s", runner_error(replayer->runner)) : 0;
}

static void update_kernel_history(struct launch_replay *replay)
{
	struct kernel_history *kernel = replay->kernel_history;

	failure_streak_add(&kernel->failures, &replay->execution);
	kernel->recipe = replay->execution.kind == OUTCOME_DONE ? replay->result->recipe : NULL;
	kernel->recorded = replay->result->recorded;
	kernel->history = replay->launch.history;
	note_oclgrind_report(replay);
}

int execute_and_judge(struct launch_replay *replay, const struct variation *variation,
		      struct error *err)
{
	struct launch_result *result = replay->result;
	const struct execution *execution = &replay->execution;

	result->reason = result->log = result->printed = NULL;
	result->outputs = NULL;
	result->judgement = (struct judgement){0};
	if (execute(replay, variation, err) < 0)
		return -1;
	if (execution->plan)
		result->range = execution->plan->job.range;
	if (execution->was_built)
		update_kernel_history(replay);
	if (execution->kind != OUTCOME_DONE) {
		report_failure(replay);
		return 0;
	}
	result->outputs = execution->outputs;
	if (replay->kernel_history->may_print)
		result->printed = printed_text(replay->execution.stdout_text, replay->arena);
	return judge_outputs(replay, err);
}
