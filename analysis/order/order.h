/*
 * Finds memory that an application uses without ordering its accesses: races between commands,
 * launches on mapped memory, and transfers whose host memory is not waited for. It goes by the
 * recorded queues, events and waits, never by timing, so a race is found whether or not it showed
 * in that run. It needs no device.
 *
 * The check is one pass over the commands, like that of a happens-before race detector. The graph
 * gives each command a vector clock of all that is complete before the command starts. The access
 * history looks for earlier, overlapping accesses that the clock does not have. Each such pair is
 * then checked against the recorded bytes and the kernel's source, since a launch is given whole
 * buffers but may touch only a part. A pair that something could excuse is reported with a doubt.
 *
 * Every stage has a budget that grows with the number of commands, so time is linear. Whatever a
 * budget leaves unchecked is named in the report. The module relies on lib/store for commands and
 * contents, and on lib/clc for parameter types and syntax trees.
 *
 *   order           the pass, and the shortcut for one in-order queue
 *   graph           OpenCL's rules of order: queues, events, barriers and host threads
 *   graph_node      passes clocks from each command to those that wait for it
 *   vclock          vector clocks that share their memory
 *   access_history  earlier accesses, searched for unordered pairs
 *   mappings        open mappings, searched for launches on mapped memory
 *   intervals       the interval tree of those two
 *   conflict        whether an unordered pair really conflicts, and with what doubt
 *   access_kind     whether a command reads, writes or changes the bytes of an access
 *   footprint       the bytes that an access touched
 *   read_analysis   the bytes that a launch certainly reads, from a sample of work-items
 *   work_item       an abstract interpreter for one work-item, over the values of item_value
 *   collector       groups repeats of one fault into one finding
 *
 * diff and explain also use access_kind.h and read_analysis.h.
 */
#pragma once

#include "lib/base/selection.h"
#include "lib/program/host_place.h"
#include "lib/store/reader.h"
#include "lib/util/notes.h"

enum order_kind {
	/* Two commands touch the same bytes, at least one writing, and nothing orders them. */
	ORDER_RACE,
	/* `second` is a launch on memory that `first` has mapped. */
	ORDER_STILL_MAPPED,
	/* The host changed the source of the write `first` before waiting for anything. */
	ORDER_SOURCE_CHANGED,
	/* The host never learned that the read `first` is complete. */
	ORDER_NEVER_AWAITED,
};

/* What could excuse a finding. With any doubt, a finding is possible and not certain. */
enum order_doubt {
	DOUBT_NONE,
	/*
	 * Another thread had waited for the first command, and may have told the thread of the
	 * second.
	 */
	DOUBT_THREADS,
	/*
	 * The first command is a blocking write, which a few drivers complete only after it has
	 * returned.
	 */
	DOUBT_BLOCKING_WRITE,
	/* A launch was given the bytes, but need not have read them. */
	DOUBT_BYTES_READ,
	/* The capture does not show which bytes a launch wrote. */
	DOUBT_BYTES_WRITTEN,
	/* The later command may have written the values that were there already. */
	DOUBT_SAME_VALUES,
	/* Both kernels may use atomic functions, or the memory is SVM with atomics. */
	DOUBT_ATOMICS,
	/* One of the two commands only ends a mapping for reading. */
	DOUBT_READ_MAPPING,
	/* The application waited in a way that the capture does not show. */
	DOUBT_UNSEEN_WAIT,
};

/* Words for output; each list ends in NULL. */
extern const char *const order_kind_names[];
extern const char *const order_doubt_names[];

/* One command of a finding. */
struct order_participant {
	/* 0 if the finding has no such command. */
	uint64_t command;
	enum command_kind kind;
	const char *call;
	uint64_t queue, thread;
	/* NULL if the capture does not say. */
	const struct host_place *place;
	/* For a launch: its number, kernel and argument. Otherwise, or if unknown, -1 and NULL. */
	int64_t launch, arg;
	const char *kernel, *arg_name;
	/* For any other command: the number of the last launch before it, or -1. */
	int64_t after_launch;
	bool writes;
};

/*
 * One fault between two kernels or calls. It shows the first certain case, or else the first case.
 */
struct order_finding {
	enum order_kind kind;
	enum order_doubt doubt;
	/* In the order in which the commands were recorded to run. */
	struct order_participant first, second;
	/* The memory object that owns the bytes, and the first byte of the conflict. */
	uint64_t memory, offset;
	enum memory_kind memory_kind;
	/* How many commands repeat the fault, this one included. */
	uint64_t count;
};

struct order_report {
	/* False if the capture does not hold the application's order; `gaps` says why. */
	bool checked;
	/* The first `certain` findings have no doubt. Both groups are in order of occurrence. */
	struct order_finding *findings;
	size_t count, certain;
	/* What could not be checked, and so may hide more faults. */
	struct notes gaps;
	/* Whether the check ran into its own limits, so that a certain fault may be missing. */
	bool is_cut_short;
	struct arena arena;
};

#define ORDER_EVERYTHING (-1)

/*
 * `launch` is ORDER_EVERYTHING, or the number of the one launch whose findings are wanted. The
 * report does not need the reader afterwards, and needs order_free() even after a failure. This may
 * parse a kernel's source: see lib/clc/types/types.h.
 */
int order_check(struct reader *reader, int64_t launch, struct order_report *report,
		struct error *err);
void order_free(struct order_report *report);

/* Whether a certain finding involves a selected launch. Without a selection, any one counts. */
bool order_has_fault(const struct order_report *report, const struct selection *selection);
