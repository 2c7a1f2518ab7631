/*
 * Snapshots of plain buffers with one wait for all of an operation's: the bytes of the small ones
 * and the digests of the large ones are queued together, and arrive in the targets' stagings.
 */
#pragma once

#include "shim/commands/command.h"

/* Whether a launch can be left to run with only probes behind it. The tracking lock is held. */
bool batched_read_can_run_ahead(const struct command_object *cmd);
/*
 * Probes those of the due targets that can be, behind the events in `events`. A synchronous
 * operation has their results on return; one that runs ahead, after op->last_read.
 */
cl_int batched_read_enqueue(struct command_object *cmd, enum moment moment,
			    const struct event_args *events);
