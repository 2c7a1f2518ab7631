/*
 * Finds the first operation of a launch that makes a NaN or an infinity which reaches the outputs.
 *
 * Many such values do no harm: fmin() absorbs them, or a test discards them. So the search heals
 * all of them, then keeps those of one operation at a time, in the order in which they first
 * occurred, and looks at the outputs. Bisection then finds the work-item.
 *
 *   first_operation  the search
 *   watch            the rewriter, with watched_sites.c
 *   operand_sources  the kernel's parameters that an operation's operands are computed from
 *   guards           patches that keep an operation finite
 */
#pragma once

#include "analysis/instrument/operation.h"
#include "lib/compare/census.h"

enum made_kind {
	/* From finite operands. */
	MADE_INFINITY,
	MADE_NAN,
	/* As by inf - inf, where the infinity is a marker. */
	MADE_NAN_FROM_INFINITY,
	MADE_KINDS,
};

struct non_finite_operation {
	enum made_kind kind;
	const struct syntax_node *node;
	/* Has no results. A geometric function has an operand for each lane. */
	struct traced_operation traced;
	struct typed_number result;
	/* How many NaNs and infinities of the outputs are markers, or come from the inputs. */
	uint64_t unrelated_count;
};

/* Counts the NaNs and infinities that an execution has added to the launch's memory. */
struct output_counter {
	struct census (*count)(const void *context, const struct byte_source *outputs);
	const void *context;
};

struct operation_search {
	/* NULL if no operation's value reaches the outputs, or if there is a reason. */
	const struct non_finite_operation *operation;
	/* Why the search has no answer, or NULL. */
	const char *reason;
};

/* `duration_ns` is that of the kernel as it is. The result lies in `arena`. */
struct operation_search find_first_operation(const struct code *code, struct output_counter counter,
					     uint64_t duration_ns, struct arena *arena);
/*
 * For a launch that cannot be executed where it made the values: the line of the operations that
 * usually make such values. Line 0 unless there is exactly one such line.
 */
struct source_location guess_first_operation(const struct code *code, struct census made,
					     struct arena *arena);

/* Whether the operands may be computed from what the kernel's parameter of that name points to. */
bool operation_reads_parameter(const struct code *code,
			       const struct non_finite_operation *operation, const char *parameter);

enum guard_kind {
	GUARD_NONE,
	/* Keeps an operand within the function's domain. */
	GUARD_DOMAIN,
	/* Tests for a divisor or a length of zero. */
	GUARD_ZERO,
	/* Declares the variable that overflows with a wider type. */
	GUARD_WIDER_VARIABLE,
	/* Computes the operation in a wider type. */
	GUARD_WIDER_OPERATION,
	/* Limits an operand, so that the result fits its type. */
	GUARD_RANGE,
	GUARD_KINDS,
};

struct guard {
	enum guard_kind kind;
	/* The application's texts that the guard changes. Empty if no patch can be written. */
	struct program_texts texts;
};

struct guard guard_operation(const struct code *code, const struct non_finite_operation *operation,
			     struct arena *arena);
