/*
 * Sorts the operations in flight into those that a gate certainly holds back, and the ready ones:
 * all others. A held operation is on the list of one of its gates, and is looked at again only when
 * that gate opens. So a long backlog costs nothing while it waits. Needs the tracking lock.
 */
#pragma once

#include "shim/commands/operation.h"

void ready_add(struct operation *op);
void ready_remove(struct operation *op);
/* Opens a gate, and casts doubt on operations that may now run at the same time. */
void ready_open_gate(uint64_t id);
/* For a gate that has failed, which cancels an operation whichever list that is on. */
void ready_reconsider(struct operation *op);

/* In the order in which they became ready. `previous` is NULL, or was ready when last returned. */
struct operation *ready_next(const struct operation *previous);
bool ready_has_unordered(void);
/* NULL if there is none. */
struct operation *ready_last(void);
