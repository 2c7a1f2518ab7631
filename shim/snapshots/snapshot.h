/* Reads the memory of an operation's targets into the capture. A failure skips the operation. */
#pragma once

#include "shim/commands/command.h"

/* For a synchronous operation, before any of its snapshots. */
void snapshots_prepare(struct command_object *cmd);
/* Then these two read, once the events in `events` are complete. The first only saves waits. */
void snapshots_prefetch(struct command_object *cmd, enum moment moment,
			const struct event_args *events);
void snapshots_take(struct command_object *cmd, enum moment moment,
		    const struct event_args *events);
/* Queues the reads behind those events, and leaves the last one's event in op->last_read. */
void snapshots_enqueue(struct command_object *cmd, enum moment moment,
		       const struct event_args *events);
/* Once the queued reads have ended: stores what they brought, unless the operation is skipped. */
void snapshots_store(struct command_object *cmd);
void snapshots_give_up(struct command_object *cmd, cl_int status);
