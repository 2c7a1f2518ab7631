/*
 * Sorts the operations in flight into those that a gate certainly holds back, and the ready ones:
 * all others. A held operation is on the list of one of its gates, and is looked at again only when
 * that gate opens. So a long backlog costs nothing while it waits. Needs the tracking lock.
 */
#pragma once

#include "shim/commands/command.h"

void ready_add(struct command_object *cmd);
void ready_remove(struct command_object *cmd);
/* Opens a gate, and casts doubt on operations that may now run at the same time. */
void ready_open_gate(uint64_t id);
/* For a gate that has failed, which cancels an operation whichever list that is on. */
void ready_reconsider(struct command_object *cmd);

/* In the order in which they became ready. `previous` is NULL, or was ready when last returned. */
struct command_object *ready_next(const struct command_object *previous);
bool ready_has_unordered(void);
/* NULL if there is none. */
struct command_object *ready_last(void);
