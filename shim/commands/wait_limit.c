/* Guesses from a kernel's source whether it may poll, and keeps the kernel's wait limit. */
#include "shim/commands/wait_limit.h"

#include "lib/base/clock.h"
#include "shim/call.h"
#include "shim/commands/completion.h"
#include "shim/commands/pending.h"

#define MIN_WAIT_LIMIT (50 * NS_PER_MS)
#define WAIT_LIMIT_IF_POLLING (5 * NS_PER_S)
#define MAX_WAIT_LIMIT (60 * NS_PER_S)
#define UNLIMITED UINT64_MAX

static const char doubt_of_host_write[] =
	"the host may have changed its shared memory while it ran";

/* Polling needs a loop and one of these words. Without them, a compiler may hoist the load. */
static bool may_poll(const struct record_ref *ref)
{
	static const char *const words[] = {"volatile", "atomic_", "atom_", "_fence",
					    "CLK_GLOBAL_MEM_FENCE"};
	bool may_loop = kernel_may_mention(ref, "while") || kernel_may_mention(ref, "for") ||
			kernel_may_mention(ref, "goto");

	for (size_t i = 0; may_loop && i < COUNT_OF(words); i++)
		if (kernel_may_mention(ref, words[i]))
			return true;
	return false;
}

void wait_limit_assign(struct command_object *cmd, struct kernel_object *kernel,
		       const struct record_ref *ref)
{
	/* No limit can apply if the device runs the kernel inside the call that waits. */
	if (cmd->queue->device->runs_in_caller)
		return;
	if (!kernel->wait_limit_ns && ref) {
		kernel->may_poll = may_poll(ref);
		kernel->wait_limit_ns = kernel->may_poll ? WAIT_LIMIT_IF_POLLING : MAX_WAIT_LIMIT;
	}

	uint64_t limit_ns = kernel->wait_limit_ns;
	if (limit_ns == UNLIMITED)
		return;
	if (!limit_ns)
		limit_ns = WAIT_LIMIT_IF_POLLING;
	cmd->kernel = object_hold(kernel);
	cmd->wait_limit_ns = cmd->wait_limit_ns ? MIN(cmd->wait_limit_ns, limit_ns) : limit_ns;
}

static bool has_exposed_memory(const struct command_object *cmd)
{
	for (size_t i = 0; i < cmd->record.access_count; i++)
		if (memory_is_exposed(cmd->accesses[i].memory->root))
			return true;
	return false;
}

void wait_limit_expire(struct command_object *cmd)
{
	cmd->timed_out_at = clock_ns();
	if (has_exposed_memory(cmd))
		cmd->doubt = doubt_of_host_write;
}

bool launch_may_poll(const struct command_object *cmd)
{
	return cmd->kernel && cmd->kernel->may_poll;
}

static bool needs_supervision(const struct command_object *cmd)
{
	return !command_is_unblocked(cmd) && cmd->takes_snapshots && !cmd->is_supervised &&
	       !cmd->timed_out_at && launch_may_poll(cmd) && has_exposed_memory(cmd);
}

struct command_object **wait_limit_supervise(struct command_object *cmd,
					     struct command_object **end)
{
	if (this_call.in_callback || !needs_supervision(cmd) || !gates_are_open(&cmd->gates))
		return end;
	cmd->is_supervised = true;
	*end = object_hold(cmd);
	return &cmd->next_supervised;
}

/* After one timeout the rest are not waited for, since they may be queued behind that launch. */
void wait_limit_await_supervised(struct command_object *supervised)
{
	bool keeps_waiting = true;

	while (supervised) {
		HELD struct command_object *cmd = supervised;

		supervised = cmd->next_supervised;
		if (completion_await_for(cmd, keeps_waiting ? cmd->wait_limit_ns : 0))
			continue;
		pending_defer_timed_out(cmd);
		keeps_waiting = false;
	}
}

void wait_limit_adapt(struct command_object *cmd)
{
	struct kernel_object *kernel = cmd->kernel;

	if (!cmd->doubt && needs_supervision(cmd))
		cmd->doubt = doubt_of_host_write;
	if (!kernel || !kernel->wait_limit_ns)
		return;
	/* A kernel that was polling ends soon after the shim has let the application go on. */
	if (cmd->timed_out_at && (kernel->may_poll || cmd->doubt))
		kernel->wait_limit_ns =
			MIN(MIN_WAIT_LIMIT + 3 * (clock_ns() - cmd->timed_out_at), MAX_WAIT_LIMIT);
	else if (!kernel->may_poll && kernel->wait_limit_ns == MAX_WAIT_LIMIT)
		kernel->wait_limit_ns = UNLIMITED;
}
