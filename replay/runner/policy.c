#include "replay/runner/policy.h"

#include "lib/driver/status.h"
#include "lib/program/quirks.h"

/* Keeps the limit from overflowing, whatever duration a capture claims. */
#define MAX_RECORDED_NS (3600 * NS_PER_S)

static bool has_inputs(const struct command *command)
{
	for (size_t i = 0; i < command->access_count; i++)
		if (!content_known(&command->accesses[i].before))
			return false;
	return true;
}

const char *why_not_replayable(const struct command *command, struct arena *arena)
{
	if (command->state == STATE_DONE ||
	    (command->state == STATE_UNFINISHED && has_inputs(command)))
		return NULL;
	if (command->state == STATE_UNFINISHED)
		return "the capture ends before its inputs were saved; record with --sync";
	if (command->state == STATE_SKIPPED)
		return command->reason ? command->reason : "its memory was not recorded";
	return must(arena_printf(arena, "it failed in the application too: %s",
				 command->status || !command->reason
					 ? status_describe(command->status).text
					 : command->reason));
}

uint64_t policy_kernel_limit(const struct command *launch, const struct setup *setup)
{
	if (setup->side->timeout_ns)
		return setup->side->timeout_ns;

	bool is_oclgrind = device_is_from(&setup->target->device, PLATFORM_OCLGRIND);
	uint64_t slowdown = is_oclgrind ? KERNEL_SLOWDOWN_ON_OCLGRIND : KERNEL_SLOWDOWN;
	return KERNEL_BASE_LIMIT_NS + slowdown * MIN(launch->duration_ns, MAX_RECORDED_NS);
}

uint64_t policy_compiler_limit(uint64_t wanted_ns, uint64_t cutoff_ns)
{
	uint64_t limit = MAX(wanted_ns, COMPILER_LIMIT_NS), now = clock_ns();

	if (!cutoff_ns)
		return limit;
	return cutoff_ns > now ? MIN(limit, cutoff_ns - now) : 1;
}

int policy_allows_fresh_process(const struct prepared_launch *launch, struct error *err)
{
	if (!launch->history || !launch->history->has_run)
		return 1;

	int has_globals = globals_exist(launch->globals, launch->history, err);
	return has_globals < 0 ? -1 : !has_globals;
}

int policy_needs_retry(const struct prepared_launch *launch, const struct execution *execution,
		       struct error *err)
{
	if (execution->kind != OUTCOME_CRASHED || !execution->is_suspect)
		return 0;
	return policy_allows_fresh_process(launch, err);
}

static void count_outcome(struct failure_streak *streak, enum outcome_kind kind)
{
	streak->crashes = kind == OUTCOME_CRASHED ? streak->crashes + 1 : 0;
	streak->timeouts = kind == OUTCOME_TIMED_OUT ? streak->timeouts + 1 : 0;
}

void failure_streak_add(struct failure_streak *streak, const struct execution *execution)
{
	if (execution->is_retry)
		count_outcome(streak, OUTCOME_CRASHED);
	count_outcome(streak, execution->kind);
}

const char *failure_streak_why_give_up(const struct failure_streak *streak)
{
	if (streak->crashes >= MAX_CRASHES)
		return "not tried, since its kernel kept crashing";
	if (streak->timeouts >= MAX_TIMEOUTS)
		return "not tried, since its kernel kept timing out";
	return NULL;
}
