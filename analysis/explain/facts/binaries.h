/* Facts about programs that the application loaded as binaries. */
#pragma once

#include "analysis/explain/facts/fact.h"

/* Does a fresh build of the source give another result than the binary? */
#define FRESH_BUILD_FIELDS \
	/* The source is that of --source, not the one that the binary came from. */ \
	FIELD(bool, is_users_source) \
	/* Flags that the binary was loaded with but not built with, and the reverse. */ \
	FIELD(const char *, added_flags) \
	FIELD(const char *, dropped_flags)

struct fresh_build_fact {
	struct fact fact;
	FRESH_BUILD_FIELDS
};

#define BINARIES_QUESTIONS(X) X(FRESH_BUILD, fresh_build, ABOUT_LAUNCH, COST_BUILDS)
