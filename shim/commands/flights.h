/*
 * The operations in flight: inside their hooks, or deferred and not yet complete. Two that share
 * memory must not run at once, or a snapshot of one would show the other's work. So each new one
 * waits for its rivals, or is queued behind them, or failing both is recorded with a doubt.
 */
#pragma once

#include "shim/commands/operation.h"

/* Gives the operation its id and its manner, and says what else it must wait for. */
void flights_admit(struct operation *op);
/* Whether it would be passed on loose, as things stand. Needs the lock. */
bool flights_can_leave_alone(const struct operation *op);
/* Makes a gate of an operation that has run out of patience, and so may be waiting for the host. */
void flights_defer(struct operation *op);
/* An unknown command may run beside any of them. */
void flights_doubt_all(void);
/* The first deferred one that is known to use an allocation, with a hold; or NULL. */
struct operation *flights_find_user(const struct memory_object *allocation);
void flights_leave_hook(struct operation *op);
void flights_remove(struct operation *op);
void flights_await_removal(const struct operation *op);
bool flights_are_over(void);
/* In a forked child. */
void flights_forget(void);

/* Whether the command with that id is in flight. Needs the lock. */
bool flights_include(uint64_t id);
/* The deferred operation with that command id, with a hold; or NULL. */
struct operation *flights_find(uint64_t id);
/* The next deferred one that its gates may have let go, likewise. NULL starts at the first. */
struct operation *flights_next(const struct operation *previous);
/* Whether it is certain to end without the application's help. */
bool flights_will_end(const struct operation *op);
/* Opens a gate, and notes which operations it lets run at the same time. Needs the lock. */
void flights_open_gate(uint64_t id, bool failed);
