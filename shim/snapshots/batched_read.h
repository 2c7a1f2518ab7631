/*
 * Takes a command's snapshots of plain buffers with a single wait. Reads of the small buffers and
 * digests of the large ones are queued together, and arrive in the accesses' stagings.
 */
#pragma once

#include "shim/commands/command.h"

/*
 * Whether a launch can run ahead, because all its snapshots can be batched. Needs the tracking
 * lock.
 */
bool batched_read_can_run_ahead(const struct command_object *cmd);
/*
 * Queues, behind `events`, the snapshots that are due and can be batched. A synchronous command has
 * their results on return. A launch that runs ahead has them after cmd->last_read.
 */
cl_int batched_read_enqueue(struct command_object *cmd, enum moment moment,
			    const struct event_args *events);
