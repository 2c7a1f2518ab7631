/* Follows one work-item on both sides, to the first operation that tells them apart. */
#pragma once

#include "replay/explain/trace/operation.h"

struct trace {
	/* Why there is no `first`, or NULL. */
	const char *obstacle;
	/* The first operation whose operands agree and whose result does not. */
	const struct operation *first;
	/* One whose result the specification forbids, if there is any; it may be `first`. */
	const struct operation *violation;
	/*
	 * Where the small difference became a large one: the first integer or decision after
	 * `first` that differs.
	 */
	const struct operation *amplifier;
	/* Without `first`: a statement that makes the difference vanish when it is watched. */
	const struct place *sensitive;
};
