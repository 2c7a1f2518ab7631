/*
 * Finds memory that an application uses without ordering its uses. It goes by the recorded queues,
 * events and waits, never by timing, so a race is found whether or not it showed in that run.
 */
#pragma once

#include "lib/store/reader.h"
#include "lib/util/notes.h"

enum order_kind {
	/* Two commands touch the same bytes, at least one writing, and nothing orders them. */
	ORDER_RACE,
	/* `second` is a launch on memory that `first` has mapped. */
	ORDER_STILL_MAPPED,
	/* The host changed the source of the write `first` before it had waited for anything. */
	ORDER_SOURCE_CHANGED,
	/* The host never learned that the read `first` is complete. */
	ORDER_NEVER_AWAITED,
};

/* What could excuse a finding. With any of these it is possible only. */
enum order_doubt {
	DOUBT_NONE,
	/* Another thread had waited for the first command, and may have told this one. */
	DOUBT_THREADS,
	/* The first is a blocking write, which only some drivers complete after they return. */
	DOUBT_BLOCKING_WRITE,
	/* A launch was given the bytes, but need not have read them. */
	DOUBT_BYTES_READ,
	/* The capture does not show which bytes a launch wrote. */
	DOUBT_BYTES_WRITTEN,
	DOUBT_SAME_VALUES,
	DOUBT_ATOMICS,
	/* One of the two only ends a mapping for reading. */
	DOUBT_READ_MAPPING,
	/* The application waited in a way that the capture does not show. */
	DOUBT_UNSEEN_WAIT,
};

/* Words for output; each list ends in NULL. */
extern const char *const order_kind_names[];
extern const char *const order_doubt_names[];

/* One command of a finding. */
struct order_participant {
	/* 0 if there is no such party. */
	uint64_t command;
	enum command_kind kind;
	const char *call;
	uint64_t queue, thread;
	/* For a launch: its number, kernel and argument. Otherwise, or if unknown, -1 and NULL. */
	int64_t launch, arg;
	const char *kernel, *arg_name;
	/* For another command: the number of the last launch before it, or -1. */
	int64_t after_launch;
	bool writes;
};

/* The first case of a fault between two kernels or calls; a certain case, if there is one. */
struct order_finding {
	enum order_kind kind;
	enum order_doubt doubt;
	/* In the order in which they were recorded to run. */
	struct order_participant first, second;
	/* The object that owns the bytes, and the first byte at issue. */
	uint64_t memory, offset;
	enum memory_kind memory_kind;
	/* How many commands repeat the fault, this one included. */
	uint64_t count;
};

struct order_report {
	/* False if the capture does not hold the application's order; `gaps` says why. */
	bool checked;
	/* The `certain` ones come first. Each part is in order of occurrence. */
	struct order_finding *findings;
	size_t count, certain;
	/* What could not be looked at, and so may hide more. */
	struct notes gaps;
	/* Whether the check ran into its own limits, so that a certain fault may be missing. */
	bool is_cut_short;
	struct arena arena;
};

#define ORDER_EVERYTHING (-1)

/*
 * `launch` is ORDER_EVERYTHING, or keeps only the findings that this launch is a party to. The
 * report does not need the reader afterwards, and needs order_free() even after a failure. It may
 * parse a kernel's source: see lib/clc/types/types.h.
 */
int order_check(struct reader *reader, int64_t launch, struct order_report *report,
		struct error *err);
void order_free(struct order_report *report);
