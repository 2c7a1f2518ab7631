/* Facts about the order of commands, and about bytes of buffers that nothing has written. */
#pragma once

#include "analysis/explain/facts/remedy.h"
#include "analysis/order/order.h"

#define UNORDERED_COMMANDS_FIELDS \
	FIELD(enum order_kind, kind, .limit = ORDER_NEVER_AWAITED + 1) \
	/* -1 and NULL if neither command is a launch. */ \
	FIELD(int64_t, launch) \
	FIELD(const char *, kernel) \
	FIELD(uint64_t, count) \
	LOCAL_FIELD(const struct order_finding *, order)

struct unordered_commands {
	UNORDERED_COMMANDS_FIELDS
};

/* Do two commands certainly use the same memory with nothing to order them? */
#define COMMAND_ORDER_FIELDS \
	LIST_FIELD(struct unordered_commands, faults, fault_count) \
	/* Further pairs of commands, which something could excuse. */ \
	FIELD(uint64_t, doubtful_count) \
	/* The reasons why some commands were not checked. */ \
	FIELD(struct string_set, unchecked)

struct command_order_fact {
	struct fact fact;
	COMMAND_ORDER_FIELDS
};

/* The change that made a launch store the elements that it had left out. */
enum store_mend {
	STORE_MEND_NONE,
	/* A larger range. */
	STORE_MEND_RANGE,
	/* Another step of a loop. */
	STORE_MEND_STRIDE,
	/* One more turn of a loop, or one more work-item past a test of the id. */
	STORE_MEND_LIMIT,
	/* Overriding a condition. That finds the line, but is no remedy. */
	STORE_MEND_CONDITION,
	STORE_MENDS,
};

#define UNWRITTEN_PART_FIELDS \
	FIELD(int64_t, launch) \
	FIELD(const char *, kernel) \
	FIELD(const char *, argument) \
	/* The argument's elements; those that lack a store; and the first and last of those. */ \
	FIELD(uint64_t, elements) \
	FIELD(uint64_t, count) \
	FIELD(uint64_t, first) \
	FIELD(uint64_t, last) \
	/* The runs of such elements, the first one's length, and their distance if it is even. */ \
	FIELD(uint64_t, runs) \
	FIELD(uint64_t, run_length) \
	FIELD(uint64_t, period) \
	FIELD(enum store_mend, mend, .limit = STORE_MENDS) \
	/* The range or expression as it is, and as the mend has it. */ \
	FIELD(const char *, before) \
	FIELD(const char *, after) \
	/* The larger range is no multiple of the work-group size. */ \
	FIELD(bool, is_ragged) \
	/* The line that the mend changed, or else that of a store. */ \
	FIELD(struct source_location, location) \
	FIELD(struct remedy, remedy)

/* The elements of one argument that a launch never stored. */
struct unwritten_part {
	UNWRITTEN_PART_FIELDS
};

/* Where the values went that a launch computed from uninitialised bytes. */
enum taint_fate {
	/* Nowhere that matters, so far. */
	FATE_UNUSED,
	/* Into launches that could not be followed. */
	FATE_LOST,
	FATE_READ_BY_HOST,
	/* With other contents the launch crashes or hangs. */
	FATE_FAILURE,
	TAINT_FATES,
};

#define UNINIT_USE_FIELDS \
	FIELD(int64_t, launch) \
	FIELD(const char *, kernel) \
	FIELD(uint64_t, access) \
	FIELD(const char *, argument) \
	/* The first range of uninitialised bytes in the access, and whether there are others. */ \
	FIELD(uint64_t, from) \
	FIELD(uint64_t, to) \
	FIELD(bool, has_more) \
	/* How many bytes of the result depend on them. */ \
	FIELD(uint64_t, tainted) \
	FIELD(enum taint_fate, fate, .limit = TAINT_FATES) \
	FIELD(const char *, failure) \
	/* Oclgrind sees an access out of bounds, but none once the first range is zero. */ \
	FIELD(bool, leads_astray) \
	FIELD(struct source_location, location)

/* A launch whose result depends on uninitialised bytes. */
struct uninit_use {
	UNINIT_USE_FIELDS
};

/* Do never-written bytes of buffers reach the host, through a computation or directly? */
#define UNINIT_BUFFERS_FIELDS \
	LIST_FIELD(struct uninit_use, uses, use_count) \
	/* What launches left out, and the host read. */ \
	LIST_FIELD(struct unwritten_part, parts, part_count) \
	/* The command at which the pass ended early, or 0; and why, unless the time ran out. */ \
	FIELD(uint64_t, stopped_at) \
	FIELD(bool, met_unrecorded_launch) \
	/* Some buffers were too large to follow. */ \
	FIELD(bool, skipped_buffers) \
	/* Kernels whose reads out of bounds gave arbitrary values under Oclgrind. */ \
	FIELD(struct string_set, skipped_kernels)

struct uninit_buffers_fact {
	struct fact fact;
	UNINIT_BUFFERS_FIELDS
};

/* Are the elements in which the sides differ those that one side never stores? */
#define UNWRITTEN_ELEMENTS_FIELDS \
	FIELD(unsigned, side, .limit = SIDE_COUNT) \
	FIELD(struct unwritten_part, part)

struct unwritten_elements_fact {
	struct fact fact;
	UNWRITTEN_ELEMENTS_FIELDS
};

#define BUFFERS_QUESTIONS(X) \
	X(COMMAND_ORDER, command_order, ABOUT_RUN, COST_READING) \
	X(UNINIT_BUFFERS, uninit_buffers, ABOUT_RUN, COST_EXECUTIONS) \
	X(UNWRITTEN_ELEMENTS, unwritten_elements, ABOUT_PAIR, COST_EXECUTIONS)

#define BUFFERS_STRUCTS(X) \
	X(UNORDERED_COMMANDS, unordered_commands) \
	X(UNWRITTEN_PART, unwritten_part) \
	X(UNINIT_USE, uninit_use)
