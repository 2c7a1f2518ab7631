/*
 * This folder follows each queued command from its hook until its record is complete. Its aim is
 * that a command's snapshots show that command's work alone, and that the shim's waiting never
 * deadlocks an application that runs without the shim.
 *
 * The life of a command:
 *
 * 1. The hook describes the command and its accesses, and wraps the real call:
 *
 *	struct command_object *cmd = command_new(COMMAND_FILL, queue, CL_FALSE);
 *	struct event_args events = {wait_count, waits, event};
 *
 *	command_add_access(cmd, ...);
 *	command_begin(cmd, &events);
 *	return command_end(cmd, driver()->clEnqueue...(queue, ..., EVENT_ARGS(events)));
 *
 * 2. command_begin() admits the command. It chooses the issue mode, lets pending commands that
 *    would interfere finish or orders the new one behind them, and assigns the id. Unless it is
 *    passed through, the command is now pending too.
 * 3. Normally the command is synchronous. command_begin() reads its inputs, and command_end() waits
 *    for it and reads its results. So the command is complete when the hook returns.
 * 4. Waiting could deadlock if the command is behind a gate: something that only the application
 *    can open, such as a user event. Such a command is deferred. Its reads are queued before and
 *    after it, and whatever waits for the command is made to wait for those reads too.
 * 5. A kernel may also poll memory until the application writes to it. So the wait for a launch has
 *    a limit. A launch that exceeds its limit becomes deferred, and a gate itself.
 * 6. A light recording defers a launch by choice if its snapshots need only digests. The
 *    application can then run ahead of the device.
 * 7. Once a command and its reads have ended, completion_finish() stores the snapshots and
 *    publishes the record, and the command is no longer pending. A deferred command is finished by
 *    a later hook, by the callback thread or at exit.
 *
 * Where two commands on the same memory can be neither waited for nor ordered, both get a doubt,
 * and a difference in their replay proves nothing. A launch that cannot be recorded is skipped: it
 * runs, and its record has a reason in place of snapshots.
 *
 * command.c        creates commands, and publishes their records.
 * transfer.c       describes reads, writes, copies, fills and maps.
 * launch.c         describes launches; launch_arguments.c adds their arguments.
 * reachable.c      adds the SVM and USM allocations that a launch reaches by pointers.
 * host_pointers.c  skips launches that may follow pointers into the host's memory.
 * issue.c          has command_begin() and command_end().
 * pending.c        admits commands, and lists the pending ones.
 * precedence.c     orders a new command behind pending ones.
 * gates.c          tracks gates; ready.c sorts pending commands by the gates that block them.
 * pollers.c        tracks which polling kernels a command comes after.
 * wait_limit.c     decides how long a launch is waited for.
 * completion.c     waits for commands, and finishes their records.
 * callbacks.c      runs event callbacks, and finishes commands while the host is idle.
 * host.c           records what the host does outside any queue, such as waiting.
 * unrecorded.c     makes a selected launch wait for commands that the selection leaves out.
 * unknown_calls.c  accounts for extension functions that have no hook.
 * upload_watch.c   detects that the source of a non-blocking write was changed too early.
 */
#pragma once

#include "shim/objects/memory.h"
#include "shim/objects/pointer_use.h"
#include "shim/snapshots/staging.h"

/* The last three arguments of a clEnqueue function. command_begin() may replace them. */
struct event_args {
	cl_uint count;
	const cl_event *waits;
	cl_event *event;
};

#define EVENT_ARGS(events) (events).count, (events).waits, (events).event

/* Which snapshots are taken of an access. */
enum keep_policy {
	KEEP_NOTHING,
	/* The bytes before the command, and the bytes after it. */
	KEEP_BOTH,
	/* The bytes after the command. */
	KEEP_RESULT,
	/* The bytes before the command, recorded as its data: mapped memory may not be read. */
	KEEP_INITIAL,
	/* The first pixel after the command, recorded as the pattern of an image's fill. */
	KEEP_PIXEL,
};

enum moment {
	BEFORE,
	AFTER,
};

/* What the shim tracks for one struct access of a command's record. */
struct tracked_access {
	/*
	 * The object to read through, and the bytes within it. The record's access has the same
	 * bytes relative to the root object.
	 */
	struct memory_object *memory;
	struct region region;
	enum keep_policy keep;
	/* Where the same bytes lie packed in host memory once the command is complete; or NULL. */
	const void *host;
	struct staging stagings[AFTER + 1];
	/* In a launch: the id of the last launch that recorded this whole memory object. */
	uint64_t previous_launch;
	/* For precedence.c: how many accesses of older commands to this memory may still matter. */
	size_t conflicts_left;
	/*
	 * No command has written the memory since `previous_launch`, as far as the shim has seen.
	 * Its bytes or digests are read all the same.
	 */
	bool follows_launch;
	/* Every parameter that gets this memory points to numbers that cannot be addresses. */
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
	/*
	 * Forwarded and never waited for: the command has no memory to record or to interfere with.
	 */
	ISSUE_PASS_THROUGH,
	/* Waited for inside its hook. */
	ISSUE_SYNCHRONOUS,
	/* Left pending when its hook returns. */
	ISSUE_DEFERRED,
};

struct command_object {
	struct object object;
	struct command record;
	/* Parallel to record.accesses. */
	struct tracked_access *accesses;
	struct queue_object *queue;
	const cl_icd_dispatch *driver;
	/* Whether the command gets a record at all, and if so whether its memory is read. */
	bool is_recorded, takes_snapshots;
	/* The command may wait for something that the shim cannot see, and so is a gate itself. */
	bool is_gate;
	/* The launch uses SVM or USM, in which pointers to further allocations may turn up. */
	bool follows_pointers;
	/* Unless POINTERS_NONE, the launch's inputs are searched for pointers into host memory. */
	enum pointer_use pointer_use;
	/* The launch is the first that is recorded of its kernel object. */
	bool is_first_launch;
	/* The launch's accesses were not worked out, so it may use any memory. */
	bool has_unknown_accesses;
	/* This many accesses, at the end, are there only because a pointer might lead to them. */
	size_t assumed_count;
	/*
	 * See wait_limit.h. The limit on waiting for the launch, or 0; and when it ran out, or 0.
	 */
	uint64_t wait_limit_ns;
	_Atomic uint64_t timed_out_at;
	/* The launch's kernel, held, if the kernel's wait limit is to be adapted afterwards. */
	struct kernel_object *kernel;
	/*
	 * The launch is deferred, but the call that unblocked it has waited for it: see
	 * wait_limit.h.
	 */
	atomic_bool is_supervised;
	struct command_object *next_supervised;
	/* Why the snapshots may show more than this command's work; or NULL. */
	_Atomic(const char *) doubt;
	/* For upload_watch.c: a write's bytes in host memory, if they are not packed. */
	struct region upload_source;
	/* Records that the command's record refers to, other than its queue and its root memory. */
	struct record_ref **dependencies;
	size_t dependency_count;

	enum issue_mode issue_mode;
	/* The launch is deferred by choice, and no gate blocks it. */
	bool runs_ahead;
	/* A digest cache that was last updated by a command before this id is not used. */
	uint64_t cache_valid_from;
	/* As the application passed them. */
	struct event_args requested_events;
	struct gates gates;
	/*
	 * The polling launches that the command comes after, and the command itself if it is one.
	 */
	struct pollers pollers;
	/* Deferred commands whose completion events join this command's wait list; held. */
	struct command_object **predecessors;
	size_t predecessor_count;
	/* The command's own event, and the event of the shim's last read for the command. */
	cl_event event, last_read;
	/*
	 * The events of the commands that the shim has queued for this one. Each gets an event,
	 * since PoCL 3 aborts if a command without one is cancelled.
	 */
	cl_event *own_events;
	size_t own_event_count;
	/* The version of the record that was last published. */
	struct record_ref *draft;

	/* Kept by pending.c. */
	struct command_object *prev, *next, *next_in_hook;
	/*
	 * `is_unordered`: the command conflicts with an older one, and could not be put behind it.
	 * `is_unrecorded_writer`: unrecorded.c counts the command while it is in its hook.
	 */
	bool in_hook, is_unordered, is_unrecorded_writer;
	atomic_bool is_finished;
	/* The sum of the time limits that have run out while waiting for the command. */
	_Atomic uint64_t waited_in_vain_ns;
	/* Kept by ready.c: the list that the command is on, and its rank among the ready ones. */
	struct command_object **list, *list_prev, *list_next;
	uint64_t ready_order;
	/* For precedence.c: the id of the last command that has this one in its wait list. */
	uint64_t awaited_by;
	/* For precedence.c: the command may overtake an older one on other bytes of a buffer. */
	bool may_overtake_on_buffer;
};

/* Whether the command was admitted with no gate in its way, so that it ends by itself. */
static inline bool command_is_unblocked(const struct command_object *cmd)
{
	return cmd->issue_mode == ISSUE_SYNCHRONOUS || cmd->runs_ahead;
}

/*
 * Returns NULL if the queue is not known. command_add_access(), command_begin() and command_end()
 * accept that.
 */
struct command_object *command_new(enum command_kind kind, cl_command_queue queue,
				   cl_bool blocking);
/* Adds an access. Returns NULL if the memory is unknown or unsupported, or lacks the region. */
struct tracked_access *command_add_access(struct command_object *cmd, struct memory_object *memory,
					  struct region region, enum access_mode mode,
					  enum keep_policy keep);
/* Records the pattern of a fill, in the access that was added last. */
void command_set_pattern(struct command_object *cmd, const void *data, size_t size);
void command_add_dependency(struct command_object *cmd, struct record_ref *ref);
/* Takes over the reference to an event, and releases it when the command is destroyed. */
void command_keep_event(struct command_object *cmd, cl_event event);
/* Gives up on the command's snapshots. Only the first reason is kept. */
void command_skip(struct command_object *cmd, const char *reason);

/* Call just before the real call, which must be given `events` as this function leaves them. */
void command_begin(struct command_object *cmd, struct event_args *events);
/* Call with the real call's status, which is returned. Drops the caller's hold on `cmd`. */
cl_int command_end(struct command_object *cmd, cl_int status);

/* Publishes the record as it stands, in place of any earlier version. */
void command_publish(struct command_object *cmd);
/* A record for the call that this thread is in. It has no id yet. */
struct command command_record_new(enum command_kind kind);
