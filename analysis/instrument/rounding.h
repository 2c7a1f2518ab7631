/* Whether rounding can account for a difference, found by perturbing every operation's rounding. */
#pragma once

#include "analysis/instrument/instrument.h"

enum rounding_answer {
	/* The experiment could not be made, so nothing may be concluded. */
	ROUNDING_UNKNOWN,
	ROUNDING_CAN,
	/* Other roundings move the differing values by much less than they differ. */
	ROUNDING_CANNOT,
	/* The launch never rounds: every operation has an exact result. */
	ROUNDING_NONE,
};

struct rounding {
	enum rounding_answer answer;
	/* One sentence: the evidence, or why the answer is unknown. */
	const char *text;
};

/* Costs one build, on the reference if that can be executed, and some dozens of executions. */
struct rounding rounding_explains(const struct result_pair *pair, struct arena *arena);
