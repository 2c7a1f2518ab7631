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

/* What the answer rests on. */
enum rounding_sign {
	/* How far other roundings move `element`, beside how far the sides are apart there. */
	SIGN_SPREAD,
	/* Other roundings change `element`, which is an integer. */
	SIGN_FLIPPED_INTEGER,
	/* Other roundings decide whether the result is finite. */
	SIGN_FINITENESS,
	/* The sides' values are neighbours in the last place. */
	SIGN_NEIGHBOURS,
	/* The next two go with ROUNDING_NONE. */
	SIGN_EXACT_OPERATIONS,
	SIGN_NO_FLOATS,
	ROUNDING_SIGNS,
};

#define ROUNDING_EVIDENCE_FIELDS \
	FIELD(enum rounding_sign, sign, .limit = ROUNDING_SIGNS) \
	/* The most different element that was explained, or else that was not. */ \
	FIELD(uint64_t, element) \
	FIELD(double, spread) \
	FIELD(double, gap) \
	FIELD(uint64_t, executions) \
	/* The differing values that were examined, and those that rounding does not reach. */ \
	FIELD(uint64_t, values) \
	FIELD(uint64_t, unexplained)

struct rounding_evidence {
	ROUNDING_EVIDENCE_FIELDS
};

struct rounding {
	enum rounding_answer answer;
	/* Why the answer is unknown, or NULL. */
	const char *reason;
	struct rounding_evidence evidence;
};

/* As in struct variation. */
struct moved_inputs {
	const struct bytes *inputs;
	const struct argument *arguments;
};

/* Rounds the launch's inputs in another way for each execution, counted from 1. */
struct input_mover {
	struct moved_inputs (*move)(const struct input_mover *mover, unsigned execution,
				    struct arena *arena);
};

/*
 * Costs one build, on the reference if that can be executed, and some dozens of executions. If
 * `mover` is NULL, the inputs count as exact.
 */
struct rounding rounding_explains(const struct result_pair *pair, const struct input_mover *mover,
				  struct arena *arena);
