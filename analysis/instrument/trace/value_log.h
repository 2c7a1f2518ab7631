/*
 * Makes a kernel note the values that it computes. One work-item writes them to a log. Every
 * work-item keeps hashes of them, which go into a census.
 */
#pragma once

#include "analysis/instrument/code_private.h"

/* The log holds this many values. A hash is kept as a milestone after every half of that. */
#define LOG_SIZE 65536
#define MILESTONE_STRIDE 32768
#define MILESTONES 65536
/* A tag is a node's number and a lane. */
#define LANE_BITS 4

/*
 * The words with which the kernel's extra buffer begins. Work-items are numbered in rows.
 *
 *   item, skipped                who writes the log, and how many of its values come before that
 *   census_first, census_count   the work-items of the census
 *   barrier_limit                their `early` hash ends at this barrier, counted from 1
 *   wanted_low, wanted_high      the bits of a value whose storing is looked for
 *   total, finder                answers: the values of `item`; 1 + some work-item that stored it
 *   is_embedded, is_relaxed      what the compiler's macros say
 */
/* clang-format off */
#define CONTROL_FIELDS(X) \
	X(item) X(skipped) X(census_first) X(census_count) X(barrier_limit) X(wanted_low) \
	X(wanted_high) X(total) X(finder) X(is_embedded) X(is_relaxed)
/* clang-format on */

#define AS_CONTROL_MEMBER(name) uint32_t name;
struct log_control {
	CONTROL_FIELDS(AS_CONTROL_MEMBER)
};

struct value_log_buffer {
	struct log_control control;
	uint32_t milestones[MILESTONES];
	struct log_entry {
		uint32_t tag, low, high, barriers;
	} log[LOG_SIZE];
	struct census_line {
		uint32_t early, stores, stored_wanted, group;
	} census[];
};

enum log_detail {
	/* What each statement assigns, returns or tests. */
	LOG_STATEMENTS,
	/* Also each operation and its operands. */
	LOG_OPERATIONS,
};

struct value_log_plan {
	enum log_detail detail;
	/* Only so many statements are watched, from the start of the text. */
	size_t limit;
	/* A node whose statement gets LOG_OPERATIONS in any case, or NULL. */
	const struct syntax_node *focus;
};

/* The expressions and variables that stand directly in statements, in the order of the text. */
const struct syntax_node **value_log_statements(const struct code *code, size_t *count,
						struct arena *arena);
struct bytes value_log_source(const struct code *code, const struct value_log_plan *plan,
			      struct arena *arena);
