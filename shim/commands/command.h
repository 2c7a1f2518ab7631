/*
 * One queued command, from its hook until its record is complete. A hook describes the command,
 * and wraps the real call in command_begin() and command_end():
 *
 *	struct command_object *op = command_new(COMMAND_FILL, queue, CL_FALSE);
 *	struct event_args order = {wait_count, waits, event};
 *
 *	command_add_access(op, ...);
 *	command_begin(op, &order);
 *	return command_end(op, driver()->clEnqueue...(queue, ..., ORDER(order)));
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

/* The last three arguments of a command. command_begin() may replace them. */
struct event_args {
	cl_uint count;
	const cl_event *waits;
	cl_event *event;
};

#define EVENT_ARGS(events) (events).count, (events).waits, (events).event

/* Which of a target's bytes are recorded. */
enum keep_policy {
	KEEP_NOTHING,
	/* Those before the command and those after it. */
	KEEP_BOTH,
	/* Those that the command leaves there. */
	KEEP_RESULT,
	/* Those that it finds, as the bytes carried: once mapped, they may not be read. */
	KEEP_INITIAL,
	/* The first pixel that it leaves, as the pattern of a fill. */
	KEEP_PIXEL,
};

enum moment {
	BEFORE,
	AFTER,
};

/* The shim's side of one access. */
struct tracked_access {
	/* The object to read through, and the bytes within that object. */
	struct memory_object *memory;
	struct region region;
	enum keep_policy keep;
	/* The same bytes in host memory, packed, once the command is complete; or NULL. */
	const void *host;
	struct staging stagings[AFTER + 1];
	/* Of a launch: the id of the last launch that recorded the target. */
	uint64_t previous_launch;
	/* For precedence.c: how many targets of older operations in this memory may still matter.
	 */
	size_t conflicts_left;
	/* No command has named it for writing since then. Its bytes are read all the same. */
	bool follows_launch;
	/* All the parameters that it is given to point to numbers that cannot be addresses. */
	bool holds_plain_numbers;
};

static inline bool access_needs_snapshot(const struct tracked_access *access, enum moment moment)
{
	if (moment == BEFORE)
		return access->keep == KEEP_BOTH || access->keep == KEEP_INITIAL;
	return access->keep == KEEP_BOTH || access->keep == KEEP_RESULT ||
	       access->keep == KEEP_PIXEL;
}

enum issue_mode {
	/* Passed on and left alone: it has no memory to record or to get in the way. */
	ISSUE_PASS_THROUGH,
	ISSUE_SYNCHRONOUS,
	ISSUE_DEFERRED,
};

struct command_object {
	struct object object;
	struct command record;
	/* One for each access of the record. */
	struct tracked_access *accesses;
	struct queue_object *queue;
	const cl_icd_dispatch *driver;
	/* Whether it gets a record at all, and if so whether its memory is read. */
	bool is_recorded, takes_snapshots;
	/* It may wait for something that the shim cannot see, and so is a gate itself. */
	bool is_gate;
	/* It has shared memory, in which pointers to more may turn up. */
	bool follows_pointers;
	/* Unless POINTERS_NONE, its inputs are searched for pointers into the host's memory. */
	enum pointer_use pointer_use;
	/* Its accesses were not worked out, so it may have any memory. */
	bool has_unknown_accesses;
	/* How many of its last accesses are there only because a pointer might lead to them. */
	size_t assumed_count;
	/* See patience.h. If not 0: the limit on waiting for it, and when that ran out. */
	uint64_t wait_limit_ns;
	_Atomic uint64_t timed_out_at;
	/* Held, if its patience is to be learnt. */
	struct kernel_object *kernel;
	/* Deferred, but the shim has held the application back since it was free to start. */
	atomic_bool is_supervised;
	struct command_object *next_supervised;
	_Atomic(const char *) doubt;
	/* For sources.c: a write's bytes in host memory, if they are not packed. */
	struct region upload_source;
	/* Notes that the record refers to, beside its queue and its targets. */
	struct record_ref **dependencies;
	size_t dependency_count;

	enum issue_mode issue_mode;
	/* Deferred by choice, with nothing to hold it back. */
	bool runs_ahead;
	/* What commands before this one put in a ledger is of no use to it. */
	uint64_t cache_valid_from;
	struct event_args requested_events;
	struct gates gates;
	/* Those that it comes after, and itself if it is one. */
	struct pollers pollers;
	/* Deferred operations whose reads it must wait for; held. */
	struct command_object **predecessors;
	size_t predecessor_count;
	/* The command's own event, and that of the shim's last read for it. */
	cl_event event, last_read;
	/*
	 * Of all that the shim queued for it: PoCL 3 aborts if a command with no event is
	 * cancelled.
	 */
	cl_event *own_events;
	size_t own_event_count;
	/* The record as it stood before the command ran. */
	struct record_ref *draft;

	/* Kept by flights.c. */
	struct command_object *prev, *next, *next_in_hook;
	bool in_hook, is_unordered, is_unrecorded_writer;
	atomic_bool is_finished;
	/* How long it has been waited for in vain. */
	_Atomic uint64_t waited_in_vain_ns;
	/* Kept by ready.c: the list that it is on, and a count that gives the order of the ready
	 * ones. */
	struct command_object **list, *list_prev, *list_next;
	uint64_t ready_order;
	/* For precedence.c: the id of the last operation that has it in its wait list. */
	uint64_t awaited_by;
	/* Likewise: it may run before an older operation on other bytes of the same buffer. */
	bool may_overtake_on_buffer;
};

/* Whether nothing can hold it back, and the shim sees to its end. */
static inline bool command_is_unblocked(const struct command_object *cmd)
{
	return cmd->issue_mode == ISSUE_SYNCHRONOUS || cmd->runs_ahead;
}

/* NULL if the queue is not known. All the functions here accept that. */
struct command_object *command_new(enum command_kind kind, cl_command_queue queue,
				   cl_bool blocking);
/* Adds an access and returns its target; NULL if the memory or the region is no good. */
struct tracked_access *command_add_access(struct command_object *cmd, struct memory_object *memory,
					  struct region region, enum access_mode mode,
					  enum keep_policy keep);
/* Sets the bytes carried by the last access added. */
void command_set_pattern(struct command_object *cmd, const void *data, size_t size);
void command_add_dependency(struct command_object *cmd, struct record_ref *ref);
/* Takes over an event, which then lasts as long as the operation. */
void command_keep_event(struct command_object *cmd, cl_event event);
/* Gives up on its memory. The first reason stays. */
void command_skip(struct command_object *cmd, const char *reason);

void command_begin(struct command_object *cmd, struct event_args *events);
/* Returns `status`. */
cl_int command_end(struct command_object *cmd, cl_int status);

/* Publishes the record as it stands, in place of any earlier draft. */
void command_publish(struct command_object *cmd);
/* A record of the call that this thread is in, as yet without an id. */
struct command command_record_new(enum command_kind kind);
