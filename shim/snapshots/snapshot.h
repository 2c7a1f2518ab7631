/* Reads the memory of an operation's targets into the capture. A failure skips the operation. */
#pragma once

#include "shim/commands/operation.h"

/* For a synchronous operation, before any of its snapshots. */
void snapshots_expect(struct operation *op);
/* Then these two read, once the events in `order` are complete. The first only saves waits. */
void snapshots_start(struct operation *op, enum moment moment, const struct order *order);
void snapshots_take(struct operation *op, enum moment moment, const struct order *order);
/* Queues the reads behind those events, and leaves the last one's event in op->last_read. */
void snapshots_queue(struct operation *op, enum moment moment, const struct order *order);
/* Once the queued reads have ended: stores what they brought, unless the operation is skipped. */
void snapshots_land(struct operation *op);
void snapshots_give_up(struct operation *op, cl_int status);
