/* Moves pending commands between the gates' lists and the list of ready commands. */
#include "shim/commands/ready.h"

#include <utlist.h>

#include "shim/commands/precedence.h"

static struct command_object *ready;
static uint64_t last_ready_order;
static size_t unordered_count;

void ready_add(struct command_object *cmd)
{
	cmd->list = gates_blocked_list(&cmd->gates);
	if (!cmd->list) {
		cmd->list = &ready;
		cmd->ready_order = ++last_ready_order;
		if (cmd->is_unordered)
			unordered_count++;
	}
	DL_APPEND2(*cmd->list, cmd, list_prev, list_next);
}

void ready_remove(struct command_object *cmd)
{
	if (cmd->list == &ready && cmd->is_unordered)
		unordered_count--;
	DL_DELETE2(*cmd->list, cmd, list_prev, list_next);
	cmd->list = NULL;
}

static void unblock(struct command_object *cmd)
{
	ready_add(cmd);
	if (cmd->list != &ready || !unordered_count)
		return;
	for (struct command_object *other = ready; other != cmd; other = other->list_next)
		precedence_check_released(cmd, other);
}

static int by_id(const struct command_object *a, const struct command_object *b)
{
	return a->record.id < b->record.id ? -1 : 1;
}

void ready_open_gate(uint64_t id)
{
	struct command_object *blocked = gate_open(id), *cmd, *next;

	DL_SORT2(blocked, by_id, list_prev, list_next);
	DL_FOREACH_SAFE2(blocked, cmd, next, list_next)
	unblock(cmd);
}

void ready_reconsider(struct command_object *cmd)
{
	if (cmd->list != &ready && !gates_blocked_list(&cmd->gates)) {
		ready_remove(cmd);
		unblock(cmd);
	}
}

struct command_object *ready_next(const struct command_object *previous)
{
	struct command_object *cmd = previous && previous->list ? previous->list_next : ready;

	while (cmd && previous && cmd->ready_order <= previous->ready_order)
		cmd = cmd->list_next;
	return cmd;
}

struct command_object *ready_last(void)
{
	return ready ? ready->list_prev : NULL;
}

bool ready_has_unordered(void)
{
	return unordered_count > 0;
}
