/*
 * Rewrites a kernel so that every operation that may round moves its result, by as much as the
 * specification allows on either side. Exact sums and products are left unchanged. The direction is
 * chosen at run time, so one build serves every execution.
 */
#pragma once

#include "analysis/instrument/code_private.h"

enum perturb_mode {
	PERTURB_NONE,
	PERTURB_UP,
	PERTURB_DOWN,
	PERTURB_OUTWARDS,
	PERTURB_INWARDS,
	/*
	 * This and any larger number is a seed. The direction is a hash of the seed, the operation
	 * and its result, so work-items that compute the same values still agree and reach the same
	 * barriers.
	 */
	PERTURB_AT_RANDOM,
};

/* The kernel's extra buffer. */
struct perturb_control {
	uint32_t mode;
	/* Set by the kernel if any result may have been inexact. */
	uint32_t has_rounded;
};

struct perturbed_source {
	struct bytes text;
	/* Describes a source of rounding that the rewriting does not model, or is NULL. */
	const char *unmodelled;
};

/* The result must be built without RELAXING_FLAGS, which would break its tests for exactness. */
struct perturbed_source perturb_source(const struct code *code,
				       const struct fp_rules rules[SIDE_COUNT],
				       struct arena *arena);
