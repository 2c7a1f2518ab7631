/* Finds out that operations are complete, and completes their records. */
#pragma once

#include "lib/base/clock.h"
#include "shim/commands/operation.h"

/* How long to wait for a deferred operation that ought to end by itself, but is not certain to. */
#define LANDING_PATIENCE (2 * NS_PER_S)

/* The event after which the shim is done with the operation's memory; NULL if it has none. */
static inline cl_event landing_event(const struct operation *op)
{
	return op->last_read ? op->last_read : op->event;
}

/* An execution status; CL_COMPLETE for no event. */
cl_int landing_status(const struct operation *op, cl_event event);
/* Submits a queue for the operation's sake, if that is safe. */
void landing_flush(const struct operation *op, const struct queue_object *queue);
/* Whether it ended within the time. */
bool landing_await(struct operation *op, uint64_t patience_ns);

/* Completes and publishes the record of an operation that has ended, once. */
void landing_finish(struct operation *op);
/* Waits, without limit, for a deferred operation that nothing holds back, and finishes it. */
void landing_wait(struct operation *op);
/* Finishes the deferred operations that have ended. */
void landing_collect(void);
/* Also publishes, as unfinished, launches that ran ahead and are still running. False if none. */
bool landing_take_stock(void);
/* In a forked child. */
void landing_forget(void);
/* Waits for and finishes the launches that ran ahead on a queue, up to a command's id. */
void landing_catch_up(const struct queue_object *queue, uint64_t id);
/* Collects, after waiting a while for each that is not behind a gate and `matches`, if given. */
void landing_drain(bool (*matches)(const struct operation *op));
/* The same for all, when room for snapshots is short. */
void landing_make_room(void);
/* Arranges for a drain when this thread ends or calls exit(). */
void landing_watch_exit(void);
