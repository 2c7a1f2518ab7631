/*
 * Follows one work-item on both sides, to the first operation at which their values differ.
 *
 * Both sides' kernels are rewritten to log their values and executed. If the results still differ,
 * the logs of a work-item that wrote a differing value are compared entry by entry, and numeric/
 * checks each side's result against the exact one.
 *
 * trace.c        how finely to log, since logging can make a difference vanish
 * value_log      rewrites a kernel to log its values
 * traced_run     executes the rewritten kernels, and chooses the work-item
 * log_reader     steps through one log, and recovers each value's operands
 * log_operation  describes one entry of a log as an operation
 * log_compare    compares the two logs
 */
#pragma once

#include "analysis/instrument/operation.h"

#define MAX_ORIGINS 16

struct trace {
	/* Why there is no `first`, or NULL. */
	const char *reason;
	/* The first operation whose operands agree and whose result does not. */
	const struct traced_operation *first;
	/* The origins: every such operation of the work-item once, beginning with `first`. */
	const struct traced_operation *origins[MAX_ORIGINS];
	size_t origin_count;
	/*
	 * Only one side could be executed, and the origin cannot be told. `origins` lists the
	 * operations that leave the device a choice; any of them, or none, may be the real origin.
	 */
	bool is_uncertain;
	/* An operation whose result the specification forbids, or NULL. It may be `first`. */
	const struct traced_operation *violation;
	/*
	 * The work-item's first operation without a defined result, such as a signed overflow. This
	 * is set even if the sides agree on it, or there is no `first`: a compiler may assume that
	 * it never happens, and is then not to blame for what follows.
	 */
	const struct traced_operation *undefined;
	/* Where a small difference at `first` became large, or changed a decision. */
	const struct traced_operation *amplifier;
	/* If there is no `first`: the statement whose logging makes the difference vanish. */
	const struct source_location *log_sensitive;
	/*
	 * If there is no `first`: the first differing value whose precision is not the same on both
	 * sides.
	 */
	const struct source_location *retyped;
};

/* Costs one build on each side, and several more if logging changes the result. */
struct trace trace_difference(const struct result_pair *pair, struct arena *arena);
