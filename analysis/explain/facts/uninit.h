/* Facts about private and local memory that is read before it is written. */
#pragma once

#include "analysis/explain/facts/oclgrind.h"

/* The variants of stale_local are REFERENCE, OTHER and this. */
#define STALE_ON_CHECK_SIDE SIDE_COUNT

/*
 * Does a side's result change grossly, or does it crash, with what an earlier kernel left in local
 * memory? The reference stands for the recording device, even if that no longer gives the recorded
 * result.
 */
#define STALE_LOCAL_FIELDS \
	FIELD(const char *, device) \
	/* If so: the answer for the build without the optimiser. */ \
	FIELD(enum answer, unoptimised, .limit = ANSWERS)

struct stale_local_fact {
	struct fact fact;
	STALE_LOCAL_FIELDS
};

#define UNINIT_QUESTIONS(X) X(STALE_LOCAL, stale_local, ABOUT_PAIR, COST_BUILDS)
#define UNINIT_STRUCTS(X)
