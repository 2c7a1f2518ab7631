/*
 * Finds out that commands have ended, and finishes them: stores their snapshots, publishes their
 * records and removes them from the pending ones.
 */
#pragma once

#include "lib/base/clock.h"
#include "shim/commands/command.h"

/* How long to wait for a deferred command that ought to end by itself, but is not certain to. */
#define COMPLETION_WAIT_LIMIT (2 * NS_PER_S)

/* The event after which the shim is done with the command's memory; NULL if there is none. */
static inline cl_event completion_event(const struct command_object *cmd)
{
	return cmd->last_read ? cmd->last_read : cmd->event;
}

/* The event's execution status; CL_COMPLETE for NULL. */
cl_int completion_event_status(const struct command_object *cmd, cl_event event);
/* Flushes a queue that the command depends on, unless that could hang. */
void completion_flush_queue(const struct command_object *cmd, const struct queue_object *queue);
/* Polls the command and its reads until they end or the time is up. Returns whether they ended. */
bool completion_await_for(struct command_object *cmd, uint64_t wait_limit_ns);

/* Finishes a command that has ended. Only the first call for a command does the work. */
void completion_finish(struct command_object *cmd);
/* Waits, without limit, for a deferred command that no gate blocks, and finishes it. */
void completion_wait_and_finish(struct command_object *cmd);
/* Finishes the deferred commands that have ended. Waits for no others. */
void completion_collect(void);
/*
 * Collects, and publishes as unfinished the launches that run ahead and have not ended. Returns
 * whether there are any.
 */
bool completion_publish_running_ahead(void);
void completion_reset_in_child(void);
/* Waits for and finishes the launches that run ahead on a queue, up to the command `id`. */
void completion_finish_running_ahead(const struct queue_object *queue, uint64_t id);
/*
 * Waits a limited time for each deferred command that no gate blocks, and then collects. If
 * `matches` is given, waits only for the commands that it accepts.
 */
void completion_drain(bool (*matches)(const struct command_object *cmd));
/* Drains when staging memory is short, and waits longer for a launch that has timed out. */
void completion_make_room(void);
/* Arranges for a drain when this thread ends or calls exit(). */
void completion_drain_at_exit(void);
