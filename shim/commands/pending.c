/* Admits commands, and keeps the list of the pending ones under the tracking lock. */
#include "shim/commands/pending.h"

#include <utlist.h>

#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/commands/completion.h"
#include "shim/commands/precedence.h"
#include "shim/commands/ready.h"
#include "shim/commands/unrecorded.h"
#include "shim/commands/wait_limit.h"
#include "shim/snapshots/batched_read.h"
#include "shim/snapshots/digest_cache.h"

/* In order of id. Each command is held. */
static struct command_object *pending;
static atomic_size_t pending_count;
/* Two indexes into that list, which save searching it when many commands are deferred. */
static struct command_object *by_id, *in_hooks;
static size_t unknown_access_count;

static bool waits_for_whole_queue(const struct command_object *cmd)
{
	return (cmd->record.kind == COMMAND_MARKER || cmd->record.kind == COMMAND_BARRIER) &&
	       !cmd->requested_events.count;
}

static bool blocks_queue(const struct command_object *cmd)
{
	return !cmd->queue->out_of_order || cmd->record.kind == COMMAND_BARRIER;
}

static bool is_past_selection(void)
{
	return !journal_is_open() || selection_next_launch(&session_settings()->selection,
							   session_launches_made()) == UINT64_MAX;
}

static bool has_memory(const struct command_object *cmd)
{
	return cmd->record.access_count || cmd->record.kind == COMMAND_LAUNCH;
}

static bool could_be_blocked(const struct command_object *cmd)
{
	struct gates gates = cmd->gates;

	/* Drivers may run a queue in order, and queues in turn, even where they need not. */
	gates_join(&gates, &cmd->queue->all);
	return this_call.in_callback || gates_block_any_command() || !gates_are_open(&gates);
}

/* An unrecorded command matters only if it could overlap with a recorded one. */
bool pending_can_pass_through(const struct command_object *cmd)
{
	return !cmd->is_recorded && !pending &&
	       (queue_is_sole_and_in_order(cmd->queue) || !could_be_blocked(cmd) ||
		is_past_selection());
}

static enum issue_mode choose_issue_mode(const struct command_object *cmd)
{
	if (cmd->is_gate)
		return ISSUE_DEFERRED;
	if (!has_memory(cmd) || pending_can_pass_through(cmd))
		return ISSUE_PASS_THROUGH;
	return could_be_blocked(cmd) ? ISSUE_DEFERRED : ISSUE_SYNCHRONOUS;
}

/* Whether `cmd` has to let `other` finish, or at least leave its hook, before it goes on. */
static bool must_yield(const struct command_object *cmd, const struct command_object *other)
{
	if (this_call.in_callback)
		return false;
	if (!other->in_hook)
		return cmd->issue_mode == ISSUE_SYNCHRONOUS && gates_are_open(&other->gates) &&
		       (cmd->queue == other->queue || other->wait_limit_ns ||
			commands_conflict(cmd, other));
	/* A blocking call behind a gate may be waiting for this very thread to open the gate. */
	if (other->issue_mode == ISSUE_DEFERRED && other->record.blocking &&
	    gates_block_any_command())
		return false;
	if (cmd->issue_mode == ISSUE_PASS_THROUGH)
		return cmd->queue == other->queue;
	return cmd->queue == other->queue || commands_conflict(cmd, other) ||
	       (!command_is_unblocked(cmd) && command_is_unblocked(other));
}

static struct command_object *first_conflict(const struct command_object *cmd)
{
	struct command_object *other;

	LL_FOREACH2(in_hooks, other, next_in_hook)
	if (must_yield(cmd, other))
		return other;
	while (cmd->issue_mode == ISSUE_SYNCHRONOUS && (other = ready_next(other)))
		if (must_yield(cmd, other))
			return other;
	return NULL;
}

/* Whether the command's own queue puts it after every pending command. */
static bool is_behind_all(const struct command_object *cmd)
{
	return !in_hooks && !cmd->queue->out_of_order && cmd->queue->pending_count == pending_count;
}

static struct command_object *find_by_id(uint64_t id)
{
	struct command_object *cmd;

	HASH_FIND(object.hh, by_id, &id, sizeof id, cmd);
	return cmd;
}

/* Whether the memory of every pending command is fully listed in its accesses. */
static bool all_accesses_are_known(void)
{
	struct command_object *cmd;

	LL_FOREACH2(in_hooks, cmd, next_in_hook)
	if (cmd->follows_pointers)
		return false;
	return !unknown_access_count;
}

static void order_behind_others(struct command_object *cmd)
{
	for (size_t i = 0; i < cmd->record.wait_count; i++) {
		struct command_object *other = find_by_id(cmd->record.waits[i].command);

		if (other)
			precedence_follow_awaited(cmd, other);
	}
	if (cmd->issue_mode != ISSUE_PASS_THROUGH)
		precedence_order(cmd, pending, all_accesses_are_known());
}

static void add_pending(struct command_object *cmd)
{
	object_hold(cmd);
	DL_APPEND(pending, cmd);
	HASH_ADD(object.hh, by_id, record.id, sizeof cmd->record.id, cmd);
	oom_check(cmd->object.hh.tbl);
	LL_PREPEND2(in_hooks, cmd, next_in_hook);
	ready_add(cmd);
	pending_count++;
	cmd->queue->pending_count++;
	if (cmd->has_unknown_accesses)
		unknown_access_count++;
}

static void remove_pending(struct command_object *cmd)
{
	DL_DELETE(pending, cmd);
	cmd->prev = NULL;
	if (cmd->object.hh.tbl)
		HASH_DELETE(object.hh, by_id, cmd);
	if (cmd->in_hook)
		LL_DELETE2(in_hooks, cmd, next_in_hook);
	ready_remove(cmd);
	pending_count--;
	cmd->queue->pending_count--;
	if (cmd->has_unknown_accesses)
		unknown_access_count--;
}

static void propagate_gates(struct command_object *cmd)
{
	struct queue_object *queue = cmd->queue;
	struct gates gates = cmd->gates;

	if (cmd->is_gate) {
		gate_close(cmd->record.id);
		gates_add(&gates, cmd->record.id);
	}
	gates_join(&queue->all, &gates);
	if (blocks_queue(cmd))
		gates_join(&queue->inherited, &gates);
}

static void propagate_pollers(struct command_object *cmd)
{
	struct queue_object *queue = cmd->queue;

	if (launch_may_poll(cmd))
		pollers_add(&cmd->pollers,
			    (struct poller){cmd->record.id, queue->out_of_order ? NULL : queue});
	pollers_join(&queue->all_pollers, &cmd->pollers);
	if (blocks_queue(cmd))
		pollers_join(&queue->inherited_pollers, &cmd->pollers);
}

static void wait_for_conflict(struct command_object *cmd)
{
	if (cmd->wait_limit_ns && !completion_await_for(cmd, cmd->wait_limit_ns))
		pending_defer_timed_out(cmd);
	else
		completion_wait_and_finish(cmd);
}

void pending_admit(struct command_object *cmd)
{
	struct command_object *other;

	tracking_lock();
	cmd->in_hook = true;
	for (;;) {
		digest_cache_check_inputs(cmd);
		cmd->issue_mode = choose_issue_mode(cmd);
		cmd->runs_ahead =
			cmd->issue_mode == ISSUE_SYNCHRONOUS && batched_read_can_run_ahead(cmd);
		if (cmd->runs_ahead)
			cmd->issue_mode = ISSUE_DEFERRED;
		other = first_conflict(cmd);
		if (!other)
			break;
		if (other->in_hook || other->is_finished) {
			tracking_wait();
			continue;
		}
		object_hold(other);
		tracking_unlock();
		wait_for_conflict(other);
		object_drop(other);
		tracking_lock();
	}

	cmd->record.id = record_next_id(RECORD_COMMAND);
	if (waits_for_whole_queue(cmd)) {
		gates_join(&cmd->gates, &cmd->queue->all);
		pollers_join(&cmd->pollers, &cmd->queue->all_pollers);
	} else {
		gates_join(&cmd->gates, &cmd->queue->inherited);
		pollers_join(&cmd->pollers, &cmd->queue->inherited_pollers);
	}
	if (!is_behind_all(cmd))
		order_behind_others(cmd);
	propagate_gates(cmd);
	propagate_pollers(cmd);
	digest_cache_admit(cmd);
	if (cmd->issue_mode != ISSUE_PASS_THROUGH)
		add_pending(cmd);
	else if (has_memory(cmd) && !is_past_selection())
		unrecorded_admit(cmd);
	tracking_unlock();
	if (cmd->takes_snapshots && !session_records_everything() && !unrecorded_await(cmd))
		cmd->doubt = doubt_of_overlap;
}

void pending_defer_timed_out(struct command_object *cmd)
{
	tracking_lock();
	if (cmd->in_hook)
		cmd->issue_mode = ISSUE_DEFERRED;
	if (!cmd->is_finished) {
		cmd->is_gate = true;
		wait_limit_expire(cmd);
		propagate_gates(cmd);
	}
	tracking_unlock();
}

void pending_doubt_all(void)
{
	struct command_object *cmd;

	tracking_lock();
	DL_FOREACH(pending, cmd)
		cmd->doubt = doubt_of_overlap;
	tracking_unlock();
}

static bool uses_allocation(const struct command_object *cmd,
			    const struct memory_object *allocation)
{
	for (size_t i = 0; i + cmd->assumed_count < cmd->record.access_count; i++)
		if (cmd->accesses[i].memory->root == allocation)
			return true;
	return false;
}

struct command_object *pending_find_user(const struct memory_object *allocation)
{
	struct command_object *cmd;

	tracking_lock();
	DL_FOREACH(pending, cmd)
		if (!cmd->in_hook && !cmd->is_finished && uses_allocation(cmd, allocation))
			break;
	object_hold(cmd);
	tracking_unlock();
	return cmd;
}

void pending_leave_hook(struct command_object *cmd)
{
	completion_drain_at_exit();
	tracking_lock();
	cmd->in_hook = false;
	if (cmd->prev)
		LL_DELETE2(in_hooks, cmd, next_in_hook);
	tracking_wake();
	tracking_unlock();
}

void pending_open_gate(uint64_t id, bool failed)
{
	if (failed) {
		gate_fail(id);
		for (struct command_object *cmd = pending; cmd; cmd = cmd->next)
			ready_reconsider(cmd);
	} else {
		ready_open_gate(id);
	}
	tracking_wake();
}

void pending_remove(struct command_object *cmd)
{
	tracking_lock();
	bool listed = cmd->prev != NULL;
	if (listed)
		remove_pending(cmd);
	if (cmd->is_gate)
		pending_open_gate(cmd->record.id, false);
	tracking_wake();
	tracking_unlock();
	if (listed)
		object_drop(cmd);
}

void pending_await_removal(const struct command_object *cmd)
{
	tracking_lock();
	while (cmd->prev)
		tracking_wait();
	tracking_unlock();
}

bool pending_is_empty(void)
{
	return !pending_count;
}

void pending_reset_in_child(void)
{
	while (pending)
		remove_pending(pending);
	completion_reset_in_child();
	digest_cache_invalidate();
	staging_reset_in_child();
	unrecorded_reset_in_child();
}

bool pending_contains(uint64_t id)
{
	return find_by_id(id);
}

struct command_object *pending_find(uint64_t id)
{
	if (!pending_count)
		return NULL;
	tracking_lock();
	struct command_object *cmd = find_by_id(id);
	cmd = cmd && !cmd->in_hook ? object_hold(cmd) : NULL;
	tracking_unlock();
	return cmd;
}

struct command_object *pending_next_ready(const struct command_object *previous)
{
	if (!pending_count)
		return NULL;
	tracking_lock();
	struct command_object *cmd = ready_next(previous);
	while (cmd && cmd->in_hook)
		cmd = ready_next(cmd);
	object_hold(cmd);
	tracking_unlock();
	return cmd;
}

bool pending_will_end(const struct command_object *cmd)
{
	tracking_lock();
	bool will_end = !cmd->is_gate && gates_are_open(&cmd->gates);
	tracking_unlock();
	return will_end;
}
