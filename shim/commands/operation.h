/*
 * One queued command, from its hook until its record is complete. A hook describes the command,
 * and wraps the real call in operation_begin() and operation_end():
 *
 *	struct operation *op = operation_new(COMMAND_FILL, queue, CL_FALSE);
 *	struct order order = {wait_count, waits, event};
 *
 *	operation_touch(op, ...);
 *	operation_begin(op, &order);
 *	return operation_end(op, driver()->clEnqueue...(queue, ..., ORDER(order)));
 *
 * Normally the command has completed, and its memory has been read, when the hook returns. Where
 * waiting could deadlock it is deferred instead: the reads are queued around it, and everything
 * that waits for the command is made to wait for them too. A light recording also defers launches
 * that need only digests, so that the application can run ahead of the device.
 */
#pragma once

#include "shim/objects/memory.h"
#include "shim/objects/pointer_use.h"
#include "shim/snapshots/staging.h"

/* The last three arguments of a command. operation_begin() may replace them. */
struct order {
	cl_uint count;
	const cl_event *waits;
	cl_event *event;
};

#define ORDER(order) (order).count, (order).waits, (order).event

/* Which of a target's bytes are recorded. */
enum keep {
	KEEP_NOTHING,
	/* Those before the command and those after it. */
	KEEP_BOTH,
	/* Those that the command leaves there. */
	KEEP_RESULT,
	/* Those that it finds, as the bytes carried: once mapped, they may not be read. */
	KEEP_FOUND,
	/* The first pixel that it leaves, as the pattern of a fill. */
	KEEP_PIXEL,
};

enum moment {
	BEFORE,
	AFTER,
};

/* The shim's side of one access. */
struct target {
	/* The object to read through, and the bytes within that object. */
	struct memory_object *memory;
	struct region region;
	enum keep keep;
	/* The same bytes in host memory, packed, once the command is complete; or NULL. */
	const void *host;
	struct staging stagings[AFTER + 1];
	/* Of a launch: the id of the last launch that recorded the target. */
	uint64_t since;
	/* For precedence.c: how many targets of older operations in this memory may still matter.
	 */
	size_t rivals_left;
	/* No command has named it for writing since then. Its bytes are read all the same. */
	bool follows_launch;
	/* All the parameters that it is given to point to numbers that cannot be addresses. */
	bool holds_plain_numbers;
};

static inline bool target_is_due(const struct target *target, enum moment moment)
{
	if (moment == BEFORE)
		return target->keep == KEEP_BOTH || target->keep == KEEP_FOUND;
	return target->keep == KEEP_BOTH || target->keep == KEEP_RESULT ||
	       target->keep == KEEP_PIXEL;
}

enum manner {
	/* Passed on and left alone: it has no memory to record or to get in the way. */
	MANNER_LOOSE,
	MANNER_SYNCHRONOUS,
	MANNER_DEFERRED,
};

struct operation {
	struct object object;
	struct command record;
	/* One for each access of the record. */
	struct target *targets;
	struct queue_object *queue;
	const cl_icd_dispatch *driver;
	/* Whether it gets a record at all, and if so whether its memory is read. */
	bool wanted, snapshots;
	/* It may wait for something that the shim cannot see, and so is a gate itself. */
	bool opaque;
	/* It has shared memory, in which pointers to more may turn up. */
	bool follows_pointers;
	/* Unless POINTERS_NONE, its inputs are searched for pointers into the host's memory. */
	enum pointer_use pointer_use;
	/* Its accesses were not worked out, so it may have any memory. */
	bool is_unexamined;
	/* How many of its last accesses are there only because a pointer might lead to them. */
	size_t assumed_count;
	/* See patience.h. If not 0: the limit on waiting for it, and when that ran out. */
	uint64_t patience_ns;
	_Atomic uint64_t outlasted_at;
	/* Held, if its patience is to be learnt. */
	struct kernel_object *kernel;
	/* Deferred, but the shim has held the application back since it was free to start. */
	atomic_bool is_watched;
	struct operation *next_watched;
	_Atomic(const char *) doubt;
	/* For sources.c: a write's bytes in host memory, if they are not packed. */
	struct region source;
	/* Notes that the record refers to, beside its queue and its targets. */
	struct note **needs;
	size_t need_count;

	enum manner manner;
	/* Deferred by choice, with nothing to hold it back. */
	bool runs_ahead;
	/* What commands before this one put in a ledger is of no use to it. */
	uint64_t remembers_from;
	struct order asked;
	struct gates gates;
	/* Those that it comes after, and itself if it is one. */
	struct pollers pollers;
	/* Deferred operations whose reads it must wait for; held. */
	struct operation **after;
	size_t after_count;
	/* The command's own event, and that of the shim's last read for it. */
	cl_event event, last_read;
	/*
	 * Of all that the shim queued for it: PoCL 3 aborts if a command with no event is
	 * cancelled.
	 */
	cl_event *own_events;
	size_t own_event_count;
	/* The record as it stood before the command ran. */
	struct note *draft;

	/* Kept by flights.c. */
	struct operation *prev, *next, *next_in_hook;
	bool in_hook, unordered, is_unrecorded;
	atomic_bool landed;
	/* How long it has been waited for in vain. */
	_Atomic uint64_t awaited_ns;
	/* Kept by ready.c: the list that it is on, and a count that gives the order of the ready
	 * ones. */
	struct operation **list, *list_prev, *list_next;
	uint64_t turn;
	/* For precedence.c: the id of the last operation that has it in its wait list. */
	uint64_t awaited_by;
	/* Likewise: it may run before an older operation on other bytes of the same buffer. */
	bool is_out_of_line;
};

/* Whether nothing can hold it back, and the shim sees to its end. */
static inline bool operation_is_free(const struct operation *op)
{
	return op->manner == MANNER_SYNCHRONOUS || op->runs_ahead;
}

/* NULL if the queue is not known. All the functions here accept that. */
struct operation *operation_new(enum command_kind kind, cl_command_queue queue, cl_bool blocking);
/* Adds an access and returns its target; NULL if the memory or the region is no good. */
struct target *operation_touch(struct operation *op, struct memory_object *memory,
			       struct region region, enum access_mode mode, enum keep keep);
/* Sets the bytes carried by the last access added. */
void operation_carries(struct operation *op, const void *data, size_t size);
void operation_needs(struct operation *op, struct note *note);
/* Takes over an event, which then lasts as long as the operation. */
void operation_keep_event(struct operation *op, cl_event event);
/* Gives up on its memory. The first reason stays. */
void operation_skip(struct operation *op, const char *reason);

void operation_begin(struct operation *op, struct order *order);
/* Returns `status`. */
cl_int operation_end(struct operation *op, cl_int status);

/* Publishes the record as it stands, in place of any earlier draft. */
void operation_publish(struct operation *op);
/* A record of the call that this thread is in, as yet without an id. */
struct command command_new(enum command_kind kind);
