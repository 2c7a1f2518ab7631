/*
 * Snapshots of plain buffers with one wait for all of an operation's: the bytes of the small ones
 * and the digests of the large ones are queued together, and arrive in the targets' stagings.
 */
#pragma once

#include "shim/commands/operation.h"

/* Whether a launch can be left to run with only probes behind it. The tracking lock is held. */
bool probes_can_run_ahead(const struct operation *op);
/*
 * Probes those of the due targets that can be, behind the events in `order`. A synchronous
 * operation has their results on return; one that runs ahead, after op->last_read.
 */
cl_int probes_queue(struct operation *op, enum moment moment, const struct order *order);
