/* What is being compared. Every decision about a launch starts from this fact. */
#pragma once

#include "analysis/explain/facts/fact.h"

/* Do the sides differ, or does the other side crash? `effect` is the difference. */
#define SIDES_FIELDS \
	ARRAY_FIELD(const char *, names, SIDE_COUNT) \
	/* The device on which faults are sought. */ \
	FIELD(const char *, check_device) \
	/* Whether each side can be executed here, and so be varied. */ \
	ARRAY_FIELD(bool, can_run, SIDE_COUNT) \
	ARRAY_FIELD(bool, has_result, SIDE_COUNT) \
	/* How the other side crashed or hung, or NULL. */ \
	FIELD(const char *, crash) \
	FIELD(bool, is_hang) \
	/* The reference is a file of --expect. */ \
	FIELD(bool, is_expected_file) \
	/* The recording device is here, but steadily gives another result, or fails as told. */ \
	FIELD(bool, is_unreproduced) \
	FIELD(const char *, unreproduced_reason) \
	/* The other side is on the recording device; or at least on the same platform. */ \
	FIELD(bool, is_same_device) \
	FIELD(bool, is_same_platform) \
	FIELD(bool, has_source) \
	/* The sides are the recordings of two runs. */ \
	FIELD(bool, are_two_runs) \
	/* The other side only stands in for the recording device, to seek faults. */ \
	FIELD(bool, seeks_only_faults) \
	/* How the kernel differed when it was first compared, if the sides agree this time. */ \
	OPTIONAL_FIELD(const struct difference, earlier_difference)

struct sides_fact {
	struct fact fact;
	SIDES_FIELDS
};

#define SIDES_QUESTIONS(X) X(SIDES, sides, ABOUT_PAIR, COST_EXECUTIONS)
