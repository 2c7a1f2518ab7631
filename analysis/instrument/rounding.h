/* Whether rounding can account for a difference, found by rounding every operation otherwise. */
#pragma once

#include "analysis/instrument/code.h"

enum rounding_verdict {
	/* The experiment could not be made, so nothing may be concluded. */
	ROUNDING_UNKNOWN,
	ROUNDING_CAN,
	/* Other roundings move the values that differ by much less, or not at all. */
	ROUNDING_CANNOT,
	/* It cannot, for the launch never rounds: every operation has an exact result. */
	ROUNDING_NONE,
};

struct rounding {
	enum rounding_verdict verdict;
	/* The evidence, or what stood in the way, as one sentence. */
	const char *text;
};

/* Takes one build, on the reference if that is present, and some dozens of runs. */
struct rounding rounding_explains(const struct result_pair *pair, struct arena *arena);
