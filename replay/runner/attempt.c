#include "replay/runner/attempt.h"

#include <inttypes.h>

#include "lib/base/clock.h"
#include "lib/base/opencl.h"
#include "lib/compare/text.h"
#include "lib/program/drivers.h"
#include "replay/runner/context.h"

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

/* Neither the kernel nor the user is to blame if another device has smaller work-groups. */
static bool is_beyond_device(const struct trial *trial)
{
	const struct side *side = trial->replayer->settings.side;
	const struct launch_result *result = trial->result;

	return (trial->outcome.status == CL_INVALID_WORK_GROUP_SIZE ||
		trial->outcome.status == CL_INVALID_WORK_ITEM_SIZE) &&
	       !side->local[0] && !side->edit_count &&
	       !device_is_same(result->recorded, &result->target->device);
}

static void explain_failure(struct trial *trial)
{
	const struct outcome *outcome = &trial->outcome;
	struct launch_result *result = trial->result;
	const char *missing = outcome->log
				      ? missing_extension(outcome->log, result->recorded,
							  &result->target->device, trial->arena)
				      : NULL;

	result->verdict = outcome->kind == OUTCOME_UNSUPPORTED || is_beyond_device(trial)
				  ? VERDICT_SKIPPED
				  : VERDICT_FAILED;
	result->reason = outcome->reason;
	result->log = outcome->log ? outcome->log : outcome->printed;

	const char *line = result->log ? telling_line(result->log, trial->arena) : "";
	if (missing)
		result_skip(result, arena_printf(trial->arena, "the device lacks %s", missing));
	/* Its kernel may be polling for a write that came while it was being recorded. */
	else if (outcome->kind == OUTCOME_TIMED_OUT && result->command.doubt)
		result_skip(result, arena_printf(trial->arena, "%s: %s", outcome->reason,
						 result->command.doubt));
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

static enum verdict compare_digests(const struct launch_result *result)
{
	for (size_t i = 0; i < result->command.access_count; i++)
		if (!content_equal(&result->outputs[i].content, &result->command.accesses[i].after))
			return VERDICT_DIVERGED;
	return VERDICT_IDENTICAL;
}

static int judge_outputs(struct trial *trial, struct error *err)
{
	struct replayer *replayer = trial->replayer;
	struct launch_result *result = trial->result;

	result->duration_ns = trial->outcome.duration_ns;
	if (result->command.state != STATE_DONE) {
		result_skip(result, "it ran to its end here, but the capture has no result for it");
		return 0;
	}
	if (replayer->light && light_learn(replayer->light, result, err) < 0)
		return -1;
	types_set_recipe(replayer->types, replayer->recipe_in_hand);
	if (!replayer->judge)
		result->judgement.verdict = compare_digests(result);
	else if (judge_launch(replayer->judge, replayer->types, &result->command, result->outputs,
			      &result->judgement, trial->arena, err) < 0)
		return -1;
	result->verdict = result->judgement.verdict;
	result->reason = result->judgement.reason;
	if (result->verdict != VERDICT_DIVERGED)
		return 0;

	const char *doubt = result->command.doubt;
	if (!doubt)
		doubt = context_doubt(replayer->reader, &result->command, &result->target->device,
				      trial->arena);
	if (doubt)
		result_skip(result, doubt);
	return 0;
}

/* Digests from the device are relied on only where they are recorded ones. */
static struct byte_source inspect_block(struct trial *trial, size_t index)
{
	struct replayer *replayer = trial->replayer;
	const struct block *block = &trial->plan.job.blocks[index];
	const struct access *access = &trial->result->command.accesses[index];
	const struct digest *reported = outcome_chunks(&trial->outcome, &trial->plan.job, index);
	struct content content = slots_inspect(&replayer->slots, &replayer->stage, block, reported);

	if (reported && !content_equal(&content, &access->after) &&
	    !content_equal(&content, &access->before))
		content = slots_inspect(&replayer->slots, &replayer->stage, block, NULL);
	return (struct byte_source){content, .data = replayer->stage.data + block->place};
}

static int load(struct trial *trial, struct worker *worker, struct error *err)
{
	struct replayer *replayer = trial->replayer;
	struct launch_result *result = trial->result;
	struct planner planner = {replayer->reader, replayer->settings.side,
				  result->recorded, &result->target->device,
				  &replayer->stage, &replayer->slots};

	ahead_settle(&replayer->ahead);
	if (trial->is_placed)
		return plan_load(&trial->plan, replayer->reader, &replayer->stage, err);
	if (!builder_outcome(&replayer->builder, result->recipe) &&
	    stage_reserve(&replayer->stage, 0, err) == 0)
		worker_warm_up(worker);
	if (plan_launch(&trial->plan, &planner, &result->command, trial->arena, err) < 0)
		return -1;
	trial->is_placed = !trial->plan.obstacle;
	trial->plan.job.program = result->recipe->key;
	trial->plan.job.is_tracked = true;
	return 0;
}

/* Returns false if there is no program to run. */
static bool run_now(struct trial *trial, struct worker *worker, struct byte_source *outputs)
{
	struct replayer *replayer = trial->replayer;
	const struct side *side = replayer->settings.side;
	const struct device *device = &worker->target->device;

	trial->outcome =
		builder_build(&replayer->builder, worker, trial->result->recipe, side->timeout_ns);
	if (trial->outcome.kind != OUTCOME_DONE)
		return false;
	slots_expose(&replayer->slots, &trial->plan.job, device);
	trial->outcome = worker_launch(worker, &trial->plan.job,
				       trial_time_limit(side, &trial->result->command, device),
				       trial->arena);
	for (size_t i = 0; trial->outcome.kind == OUTCOME_DONE && i < trial->plan.job.block_count;
	     i++)
		outputs[i] = inspect_block(trial, i);
	return true;
}

static bool take_early_run(struct trial *trial, struct byte_source *outputs)
{
	struct early_run *run = trial->early;

	trial->early = NULL;
	if (!run || !ahead_collect(&trial->replayer->ahead, run, outputs, trial->arena))
		return false;
	trial->plan = run->plan;
	trial->outcome = run->outcome;
	return true;
}

static void update_record(struct trial *trial)
{
	struct kernel_record *record = trial->record;
	enum outcome_kind kind = trial->outcome.kind;

	record->crashes = kind == OUTCOME_CRASHED ? record->crashes + 1 : 0;
	record->timeouts = kind == OUTCOME_TIMED_OUT ? record->timeouts + 1 : 0;
	record->recipe = kind == OUTCOME_DONE ? trial->result->recipe : NULL;
	record->recorded = trial->result->recorded;
	record->history = trial->history;
	note_oclgrind_report(trial);
}

int attempt(struct trial *trial, struct worker *worker, struct error *err)
{
	struct launch_result *result = trial->result;
	struct byte_source *outputs =
		must(arena_alloc(trial->arena, result->command.access_count, sizeof *outputs));
	bool has_run = take_early_run(trial, outputs);

	result->reason = result->log = result->printed = NULL;
	result->outputs = NULL;
	result->judgement = (struct judgement){0};
	if (!has_run && load(trial, worker, err) < 0)
		return -1;
	if (trial->plan.obstacle) {
		trial->outcome = (struct outcome){.kind = OUTCOME_UNSUPPORTED};
		result_skip(result, trial->plan.obstacle);
		return 0;
	}
	result->range = trial->plan.job.range;
	if (has_run || run_now(trial, worker, outputs))
		update_record(trial);
	if (trial->outcome.kind != OUTCOME_DONE) {
		explain_failure(trial);
		return 0;
	}
	result->outputs = outputs;
	if (trial->record->may_print)
		result->printed = printed_text(trial->outcome.stdout_text, trial->arena);
	return judge_outputs(trial, err);
}
