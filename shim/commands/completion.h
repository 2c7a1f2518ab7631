/* Finds out that operations are complete, and completes their records. */
#pragma once

#include "lib/base/clock.h"
#include "shim/commands/command.h"

/* How long to wait for a deferred operation that ought to end by itself, but is not certain to. */
#define COMPLETION_WAIT_LIMIT (2 * NS_PER_S)

/* The event after which the shim is done with the operation's memory; NULL if it has none. */
static inline cl_event completion_event(const struct command_object *cmd)
{
	return cmd->last_read ? cmd->last_read : cmd->event;
}

/* An execution status; CL_COMPLETE for no event. */
cl_int completion_event_status(const struct command_object *cmd, cl_event event);
/* Submits a queue for the operation's sake, if that is safe. */
void completion_flush_queue(const struct command_object *cmd, const struct queue_object *queue);
/* Whether it ended within the time. */
bool completion_await_for(struct command_object *cmd, uint64_t wait_limit_ns);

/* Completes and publishes the record of an operation that has ended, once. */
void completion_finish(struct command_object *cmd);
/* Waits, without limit, for a deferred operation that nothing holds back, and finishes it. */
void completion_wait_and_finish(struct command_object *cmd);
/* Finishes the deferred operations that have ended. */
void completion_collect(void);
/* Also publishes, as unfinished, launches that ran ahead and are still running. False if none. */
bool completion_publish_running_ahead(void);
/* In a forked child. */
void completion_reset_in_child(void);
/* Waits for and finishes the launches that ran ahead on a queue, up to a command's id. */
void completion_finish_running_ahead(const struct queue_object *queue, uint64_t id);
/* Collects, after waiting a while for each that is not behind a gate and `matches`, if given. */
void completion_drain(bool (*matches)(const struct command_object *cmd));
/* The same for all, when room for snapshots is short. */
void completion_make_room(void);
/* Arranges for a drain when this thread ends or calls exit(). */
void completion_drain_at_exit(void);
