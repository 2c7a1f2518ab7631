/*
 * Commands that a selection leaves out are passed through, and not waited for. A selected launch
 * must wait for them instead, on whichever queue they are, or its snapshots could show their work.
 */
#pragma once

#include "shim/commands/command.h"

/* Admits a command that uses memory and is passed through. Needs the tracking lock. */
void unrecorded_admit(struct command_object *cmd);
void unrecorded_leave_hook(struct command_object *cmd);

/*
 * Waits on behalf of an admitted launch. False if an unrecorded command may still overlap with it.
 */
bool unrecorded_await(const struct command_object *cmd);
/* Call when the host has seen the queue's commands complete, up to an id. */
void unrecorded_finished(struct queue_object *queue, uint64_t up_to);
/* Call before the application's last release of a queue, after which it cannot be waited for. */
void unrecorded_release(struct queue_object *queue);
void unrecorded_reset_in_child(void);
