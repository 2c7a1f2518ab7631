/*
 * The operations in flight: inside their hooks, or deferred and not yet complete. Two that share
 * memory must not run at once, or a snapshot of one would show the other's work. So each new one
 * waits for its rivals, or is queued behind them, or failing both is recorded with a doubt.
 */
#pragma once

#include "shim/commands/operation.h"

/* Gives the operation its id and its manner, and says what else it must wait for. */
void flights_admit(struct operation *op);
/* Turns a synchronous operation that has taken too long into a deferred one. */
void flights_defer(struct operation *op);
void flights_leave_hook(struct operation *op);
void flights_remove(struct operation *op);
/* In a forked child. */
void flights_forget(void);

/* The deferred operation with that command id, with a hold; or NULL. */
struct operation *flights_find(uint64_t id);
/* The oldest deferred one after `id` that is not behind a closed gate, likewise. */
struct operation *flights_next_runnable(uint64_t id, bool or_failing);
/* Opens a gate, and notes which operations it lets run at the same time. */
void flights_open_gate(uint64_t id, bool failed);
