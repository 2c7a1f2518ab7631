/*
 * The operations in flight: inside their hooks, or deferred and not yet complete. Two that share
 * memory must not run at once, or a snapshot of one would show the other's work. So each new one
 * waits for its rivals, or is queued behind them, or failing both is recorded with a doubt.
 */
#pragma once

#include "shim/commands/command.h"

/* Gives the operation its id and its manner, and says what else it must wait for. */
void pending_admit(struct command_object *cmd);
/* Whether it would be passed on loose, as things stand. Needs the lock. */
bool pending_can_pass_through(const struct command_object *cmd);
/* Makes a gate of an operation that has run out of patience, and so may be waiting for the host. */
void pending_defer_timed_out(struct command_object *cmd);
/* An unknown command may run beside any of them. */
void pending_doubt_all(void);
/* The first deferred one that is known to use an allocation, with a hold; or NULL. */
struct command_object *pending_find_user(const struct memory_object *allocation);
void pending_leave_hook(struct command_object *cmd);
void pending_remove(struct command_object *cmd);
void pending_await_removal(const struct command_object *cmd);
bool pending_is_empty(void);
/* In a forked child. */
void pending_reset_in_child(void);

/* Whether the command with that id is in flight. Needs the lock. */
bool pending_contains(uint64_t id);
/* The deferred operation with that command id, with a hold; or NULL. */
struct command_object *pending_find(uint64_t id);
/* The next deferred one that its gates may have let go, likewise. NULL starts at the first. */
struct command_object *pending_next_ready(const struct command_object *previous);
/* Whether it is certain to end without the application's help. */
bool pending_will_end(const struct command_object *cmd);
/* Opens a gate, and notes which operations it lets run at the same time. Needs the lock. */
void pending_open_gate(uint64_t id, bool failed);
