/*
 * Rewrites a captured kernel and executes it, to learn why two results of one launch differ.
 *
 * code_open() preprocesses and parses the kernel as one side's compiler sees it. A rewriter then
 * splices calls into that text, and the runner builds and executes the result with one extra
 * buffer, through which the host and the added code exchange data. Given a struct result_pair, the
 * module answers three questions:
 *
 *   trace_difference()   At which operation do the sides first differ, and does each side's result
 *                        conform to the specification?
 *   rounding_explains()  Can other roundings move the results by as much as they differ?
 *   precision_measure()  How far is each side from the same kernel computed in double?
 *
 * A rewritten kernel need not behave like the original, so each answer checks that it does, and
 * gives a reason instead of a result if not. Nothing here names a cause: analysis/explain does.
 * The module relies on lib/clc for the syntax tree, on the runner, and on MPFR for exact results.
 *
 *   code             a kernel's parsed text, its source locations, and executing rewritten versions
 *   result_pair.c    reads the argument that differs
 *   instrumenter     adds the extra buffer and per-work-item state to a kernel
 *   sites            operations that devices may round differently
 *   site_edits.c     edits those, for a patch
 *   source_edits.c   carries edits back to the application's own source; macro_edits.c, into macros
 *   uninit_vars      variables without an initialiser
 *   sizes/           the sizes of work-groups and sub-groups that a kernel assumes
 *   operation.h      what is known of one traced operation
 *   perturb          rewrites a kernel to round in other directions
 *   rounding         executes that kernel, and measures the spread of its results
 *   trace/           trace: the strategy; value_log: the rewriter; traced_run: the executions;
 *                    log_reader, log_operation and log_compare: from two logs to a struct trace
 *   nonfinite/       finds the operation that makes a NaN or an infinity; see first_operation.h
 *   checked/         a kernel that tests its own accesses and arithmetic; see checked.h
 *   numeric/         exact: exact results; error_bounds: the specification's limits;
 *                    conformance: one result checked against both
 *   wide/            widen: the rewriter to double, with type_names.c, memory_access.c and
 *                    shadow.c; hazards.c and compensation.c: kernels that it must refuse;
 *                    precision and distance: the measurement
 */
#pragma once

#include "analysis/instrument/code.h"
#include "lib/base/clock.h"

/* Indices of the two sides that are compared. */
enum {
	/* The recording, or a file of --expect. */
	REFERENCE,
	/* The device and flags that the SIDE options choose. */
	OTHER,
	SIDE_COUNT,
};

static inline size_t opposite_side(size_t side)
{
	return side == REFERENCE ? OTHER : REFERENCE;
}

/* A time limit for a changed execution that may hang, given the duration of one that finished. */
static inline uint64_t time_limit_after(uint64_t duration_ns)
{
	return 5 * NS_PER_S + 20 * duration_ns;
}

/* Two results of one launch that differ. */
struct result_pair {
	/* NULL for a side that cannot be executed here. The functions above need at least one. */
	const struct code *codes[SIDE_COUNT];
	/* One for each access. With a file of --expect, the reference's are not used. */
	const struct byte_source *outputs[SIDE_COUNT];
	const struct difference *difference;
};
