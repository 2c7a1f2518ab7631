/*
 * Commands that a selection leaves out are passed on and not waited for. A selected launch must
 * wait for them instead, on whichever queue they are, or its snapshots could show their work.
 */
#pragma once

#include "shim/commands/command.h"

/* For a command that has memory and is passed on loose. The first needs the tracking lock. */
void unrecorded_admit(struct command_object *cmd);
void unrecorded_leave_hook(struct command_object *cmd);

/* For an admitted launch. False if such a command may still be running when it starts. */
bool unrecorded_await(const struct command_object *cmd);
/* The host has seen the queue's commands complete, up to an id. */
void unrecorded_finished(struct queue_object *queue, uint64_t up_to);
/* Before the application's last release, after which nothing could be waited for. */
void unrecorded_release(struct queue_object *queue);
/* In a forked child. */
void unrecorded_reset_in_child(void);
