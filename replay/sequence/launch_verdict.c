#include "replay/sequence/launch_replay.h"

#include <inttypes.h>

#include "lib/base/clock.h"
#include "lib/compare/printf_text.h"
#include "lib/driver/driver.h"
#include "lib/program/quirks.h"
#include "replay/runner/context_properties.h"

/* Without --timeout a kernel gets this, and a multiple of its recorded time. */
#define BASE_LIMIT_NS (30 * NS_PER_S)
#define SLOWDOWN 20
#define SIMULATOR_SLOWDOWN 500

#define QUOTED_LENGTH 200

uint64_t trial_time_limit(const struct side *side, const struct command *launch,
			  const struct device *target)
{
	if (side->timeout_ns)
		return side->timeout_ns;
	return BASE_LIMIT_NS +
	       MIN(launch->duration_ns, 3600 * NS_PER_S) *
		       (device_is_from(target, PLATFORM_OCLGRIND) ? SIMULATOR_SLOWDOWN : SLOWDOWN);
}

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

	return (replay->outcome.status == CL_INVALID_WORK_GROUP_SIZE ||
		replay->outcome.status == CL_INVALID_WORK_ITEM_SIZE) &&
	       !side->local[0] && !side->edit_count &&
	       !device_is_same(result->recorded, &result->target->device);
}

static void report_failure(struct launch_replay *replay)
{
	const struct job_outcome *outcome = &replay->outcome;
	struct launch_result *result = replay->result;
	const char *missing = outcome->log
				      ? missing_extension(outcome->log, result->recorded,
							  &result->target->device, replay->arena)
				      : NULL;

	result->verdict = outcome->kind == OUTCOME_UNSUPPORTED || is_beyond_device(replay)
				  ? VERDICT_SKIPPED
				  : VERDICT_FAILED;
	result->reason = outcome->reason;
	result->log = outcome->log ? outcome->log : outcome->printed;

	const char *line = result->log ? key_line(result->log, replay->arena) : "";
	if (missing)
		result_skip(result, arena_printf(replay->arena, "the device lacks %s", missing));
	/* Its kernel may be polling for a write that came while it was being recorded. */
	else if (outcome->kind == OUTCOME_TIMED_OUT && result->command.doubt)
		result_skip(result, arena_printf(replay->arena, "%s: %s", outcome->reason,
						 result->command.doubt));
	else if (*line && outcome->kind != OUTCOME_TIMED_OUT)
		result->reason = must(arena_printf(replay->arena, "%s: %s", outcome->reason, line));
}

/* Oclgrind carries on after a fault, and prints it above a line that names the kernel. */
static void note_oclgrind_report(struct launch_replay *replay)
{
	const char *text = replay->outcome.printed;
	const char *at = text ? strstr(text, "\n\tKernel: ") : NULL;

	if (!at || replay->record->was_reported_by_oclgrind ||
	    !device_is_from(&replay->result->target->device, PLATFORM_OCLGRIND))
		return;
	replay->record->was_reported_by_oclgrind = true;
	notes_add(&replay->replayer->notes, "Oclgrind on launch %" PRId64 " (%s): %s",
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

	result->duration_ns = replay->outcome.duration_ns;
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

/* Digests from the device are relied on only where they are recorded ones. */
static struct byte_source inspect_block(struct launch_replay *replay, size_t index)
{
	struct replayer *replayer = replay->replayer;
	const struct block *block = &replay->plan.job.blocks[index];
	const struct access *access = &replay->result->command.accesses[index];
	const struct digest *reported = outcome_chunks(&replay->outcome, &replay->plan.job, index);
	struct content content =
		input_cache_rehash(&replayer->input_cache, &replayer->staging, block, reported);

	if (reported && !content_equal(&content, &access->after) &&
	    !content_equal(&content, &access->before))
		content =
			input_cache_rehash(&replayer->input_cache, &replayer->staging, block, NULL);
	return (struct byte_source){content, .data = replayer->staging.data + block->offset};
}

static int load(struct launch_replay *replay, struct worker *worker, struct error *err)
{
	struct replayer *replayer = replay->replayer;
	struct launch_result *result = replay->result;
	struct planner planner = {replayer->reader,   replayer->settings.side,
				  result->recorded,   &result->target->device,
				  &replayer->staging, &replayer->input_cache};

	pipeline_drain(&replayer->pipeline);
	if (replay->is_placed)
		return plan_load(&replay->plan, replayer->reader, &replayer->staging, err);
	if (!builder_outcome(&replayer->builder, result->recipe) &&
	    staging_reserve(&replayer->staging, 0, err) == 0)
		worker_warm_up(worker);
	if (plan_launch(&replay->plan, &planner, &result->command, replay->arena, err) < 0)
		return -1;
	replay->is_placed = !replay->plan.reason;
	replay->plan.job.program = result->recipe->key;
	replay->plan.job.is_tracked = true;
	return 0;
}

/* Returns false if there is no program to run. */
static bool run_now(struct launch_replay *replay, struct worker *worker,
		    struct byte_source *outputs)
{
	struct replayer *replayer = replay->replayer;
	const struct side *side = replayer->settings.side;
	const struct device *device = &worker->target->device;

	replay->outcome =
		builder_build(&replayer->builder, worker, replay->result->recipe, side->timeout_ns);
	if (replay->outcome.kind != OUTCOME_DONE)
		return false;
	input_cache_invalidate(&replayer->input_cache, &replay->plan.job, device);
	replay->outcome = worker_launch(worker, &replay->plan.job,
					trial_time_limit(side, &replay->result->command, device),
					replay->arena);
	for (size_t i = 0; replay->outcome.kind == OUTCOME_DONE && i < replay->plan.job.block_count;
	     i++)
		outputs[i] = inspect_block(replay, i);
	return true;
}

static bool take_early_run(struct launch_replay *replay, struct byte_source *outputs)
{
	struct pipelined_launch *run = replay->pipelined;

	replay->pipelined = NULL;
	if (!run || !pipeline_collect(&replay->replayer->pipeline, run, outputs, replay->arena))
		return false;
	replay->plan = run->plan;
	replay->outcome = run->outcome;
	return true;
}

static void update_record(struct launch_replay *replay)
{
	struct kernel_history *record = replay->record;
	enum outcome_kind kind = replay->outcome.kind;

	record->crashes = kind == OUTCOME_CRASHED ? record->crashes + 1 : 0;
	record->timeouts = kind == OUTCOME_TIMED_OUT ? record->timeouts + 1 : 0;
	record->recipe = kind == OUTCOME_DONE ? replay->result->recipe : NULL;
	record->recorded = replay->result->recorded;
	record->history = replay->history;
	note_oclgrind_report(replay);
}

int execute_and_judge(struct launch_replay *replay, struct worker *worker, struct error *err)
{
	struct launch_result *result = replay->result;
	struct byte_source *outputs =
		must(arena_alloc(replay->arena, result->command.access_count, sizeof *outputs));
	bool has_run = take_early_run(replay, outputs);

	result->reason = result->log = result->printed = NULL;
	result->outputs = NULL;
	result->judgement = (struct judgement){0};
	if (!has_run && load(replay, worker, err) < 0)
		return -1;
	if (replay->plan.reason) {
		replay->outcome = (struct job_outcome){.kind = OUTCOME_UNSUPPORTED};
		result_skip(result, replay->plan.reason);
		return 0;
	}
	result->range = replay->plan.job.range;
	if (has_run || run_now(replay, worker, outputs))
		update_record(replay);
	if (replay->outcome.kind != OUTCOME_DONE) {
		report_failure(replay);
		return 0;
	}
	result->outputs = outputs;
	if (replay->record->may_print)
		result->printed = printed_text(replay->outcome.stdout_text, replay->arena);
	return judge_outputs(replay, err);
}
