/*
 * The pending commands: those inside their hooks, and deferred ones that are not finished yet. Two
 * commands that conflict, because one may write what the other uses, must not run at once, or a
 * snapshot of one would show the other's work. So each new command waits for the pending ones that
 * it conflicts with, or is queued behind them, or failing both is recorded with a doubt.
 */
#pragma once

#include "shim/commands/command.h"

/*
 * Chooses the command's issue mode, waits for the commands that it must yield to, and gives it its
 * id and its predecessors. Unless it is passed through, the command is then pending.
 */
void pending_admit(struct command_object *cmd);
/* Whether an unrecorded command could be passed through right now. Needs the tracking lock. */
bool pending_can_pass_through(const struct command_object *cmd);
/* Defers a launch that has exceeded its wait limit, and makes it a gate: it may need the host. */
void pending_defer_timed_out(struct command_object *cmd);
/* Gives every pending command a doubt, since an unknown command may run beside them. */
void pending_doubt_all(void);
/* The first deferred command that is known to use the allocation, with a hold; or NULL. */
struct command_object *pending_find_user(const struct memory_object *allocation);
void pending_leave_hook(struct command_object *cmd);
void pending_remove(struct command_object *cmd);
void pending_await_removal(const struct command_object *cmd);
bool pending_is_empty(void);
void pending_reset_in_child(void);

/* Whether the command with that id is pending. Needs the tracking lock. */
bool pending_contains(uint64_t id);
/* The pending command with that id, with a hold; NULL if there is none or it is in its hook. */
struct command_object *pending_find(uint64_t id);
/*
 * Iterates over the deferred commands that no gate certainly blocks. Returns the one after
 * `previous`, or the first for NULL, with a hold.
 */
struct command_object *pending_next_ready(const struct command_object *previous);
/* Whether the command is certain to end without the application's help. */
bool pending_will_end(const struct command_object *cmd);
/*
 * Opens or fails a gate. Conflicting commands that may then run at the same time get a doubt. Needs
 * the tracking lock.
 */
void pending_open_gate(uint64_t id, bool failed);
