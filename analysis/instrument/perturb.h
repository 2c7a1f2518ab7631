/*
 * Makes a kernel move the result of each operation that may round, by as much as the specification
 * allows on either side. Sums and products that are exact stay as they are.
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
	 * This and any larger number is a seed. The direction is a hash of it, the operation and
	 * its result, so that work-items which compute the same still agree, and reach the same
	 * barriers.
	 */
	PERTURB_AT_RANDOM,
};

/* The kernel's extra buffer. */
struct perturb_control {
	uint32_t mode;
	/* Set by the kernel if any result was not certain to be exact. */
	uint32_t has_rounded;
};

struct perturbed_source {
	struct bytes text;
	/* Something that rounds in a way which is not imitated, or NULL. */
	const char *gap;
};

/* Its test for exactness needs RELAXING_FLAGS out of the way. */
struct perturbed_source perturb_source(const struct code *code, const struct fp_rules rules[2],
				       struct arena *arena);
