/* Follows one work-item on both sides, to the first operation that tells them apart. */
#pragma once

#include "analysis/instrument/operation.h"

#define MAX_ORIGINS 16

struct trace {
	/* Why there is no `first`, or NULL. */
	const char *reason;
	/* The first operation whose operands agree and whose result does not. */
	const struct traced_operation *first;
	/* All such operations of that work-item, each once, beginning with `first`. */
	const struct traced_operation *origins[MAX_ORIGINS];
	size_t origin_count;
	/*
	 * Only one side could be run, and several operations are left to the device: the origins
	 * are those, and any of them may be the one.
	 */
	bool is_uncertain;
	/* One whose result the specification forbids, if there is any; it may be `first`. */
	const struct traced_operation *violation;
	/*
	 * The work-item's first operation that has no defined result, such as a signed overflow. It
	 * is given even if both sides agree on it, or if there is no `first`: a compiler may assume
	 * that it never happens, and so is not to blame for what follows.
	 */
	const struct traced_operation *undefined;
	/* Where a small difference at `first` became a large one, or a different decision. */
	const struct traced_operation *amplifier;
	/* Without `first`: the statement that makes the difference vanish when it is watched. */
	const struct source_location *log_sensitive;
	/* Without `first`: the first value that differs and has another precision on each side. */
	const struct source_location *retyped;
};

/* Takes one build on each side, and several more if watching changes the result. */
struct trace trace_difference(const struct result_pair *pair, struct arena *arena);
/* The first origin of a class, or NULL. */
const struct traced_operation *trace_origin(const struct trace *trace, enum operation_class class);
