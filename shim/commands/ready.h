/*
 * Sorts the pending commands into those that a gate certainly blocks, and the ready ones, which are
 * all the others. A blocked command is on the list of one of its gates, and is looked at again only
 * when that gate opens. So a long backlog costs nothing while it waits.
 *
 * All these functions need the tracking lock.
 */
#pragma once

#include "shim/commands/command.h"

void ready_add(struct command_object *cmd);
void ready_remove(struct command_object *cmd);
/* Opens a gate, and gives a doubt to conflicting commands that may now run at the same time. */
void ready_open_gate(uint64_t id);
/* Makes a command ready if one of its gates has failed, whichever gate's list it is on. */
void ready_reconsider(struct command_object *cmd);

/*
 * Iterates over the ready commands, in the order in which they became ready. `previous` is NULL or
 * an earlier result, which may have been removed since.
 */
struct command_object *ready_next(const struct command_object *previous);
bool ready_has_unordered(void);
/* The command that became ready last; NULL if none is ready. */
struct command_object *ready_last(void);
