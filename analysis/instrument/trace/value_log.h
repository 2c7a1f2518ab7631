/*
 * Rewrites a kernel to log the values that it computes. Only one work-item writes its values to the
 * log. Every work-item hashes its own, and a window of work-items store their hashes, from which
 * the host chooses the work-item to log next.
 */
#pragma once

#include "analysis/instrument/code_private.h"

/*
 * The log holds LOG_SIZE values. The logging work-item also stores its running hash as a checkpoint
 * every CHECKPOINT_STRIDE values, which shows where a longer series begins to differ.
 */
#define LOG_SIZE 65536
#define CHECKPOINT_STRIDE 32768
#define MAX_CHECKPOINTS 65536
/* A tag is a node's number and a lane. */
#define LANE_BITS 4

/*
 * The words at the start of the extra buffer. Work-items are numbered by linear global id.
 *
 *   item                       the work-item that writes the log
 *   skipped                    how many of its values come before the log starts
 *   hashes_first, hashes_count the window of work-items that store their hashes
 *   barrier_limit              their `early` hash ends at this barrier, counted from 1
 *   wanted_low, wanted_high    the bits of the output value whose writer is sought
 *
 * The kernel sets the rest:
 *
 *   total                      how many values `item` computed
 *   writer                     1 + a work-item that stored the wanted value, or 0
 *   is_embedded, is_relaxed    what the compiler's predefined macros say
 */
/* clang-format off */
#define CONTROL_FIELDS(X) \
	X(item) X(skipped) X(hashes_first) X(hashes_count) X(barrier_limit) X(wanted_low) \
	X(wanted_high) X(total) X(writer) X(is_embedded) X(is_relaxed)
/* clang-format on */

#define AS_CONTROL_MEMBER(name) uint32_t name;
struct log_control {
	CONTROL_FIELDS(AS_CONTROL_MEMBER)
};

struct value_log_buffer {
	struct log_control control;
	uint32_t checkpoints[MAX_CHECKPOINTS];
	struct log_entry {
		uint32_t tag, low, high, barriers;
	} log[LOG_SIZE];
	struct item_hashes {
		/*
		 * The hash of the values before the barrier limit, and of the stored values;
		 * whether the work-item stored the wanted value; and its work-group.
		 */
		uint32_t early, stores, stored_wanted, group;
	} hashes[];
};

enum log_detail {
	/* What each statement assigns, returns or tests. */
	LOG_STATEMENTS,
	/* Also each operation and its operands. */
	LOG_OPERATIONS,
};

struct value_log_plan {
	enum log_detail detail;
	/* Only this many statements are logged, from the start of the text. */
	size_t limit;
	/* A node whose statement gets LOG_OPERATIONS in any case, or NULL. */
	const struct syntax_node *focus;
};

/* The expressions and variable declarations directly inside statements, in source order. */
const struct syntax_node **value_log_statements(const struct code *code, size_t *count,
						struct arena *arena);
struct bytes value_log_source(const struct code *code, const struct value_log_plan *plan,
			      struct arena *arena);
