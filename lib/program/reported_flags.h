/* Compares CL_PROGRAM_BUILD_OPTIONS with the known flags, allowing for how PoCL rewrites it. */
#pragma once

#include "lib/base/flags.h"
#include "lib/store/records.h"

struct reported_flags_diff {
	/*
	 * `extra` flags are reported but not known, and are spelled as an application would spell
	 * them. `missing` flags are known but not reported.
	 */
	struct flags extra, missing;
};

/* How the driver's report of a build differs from the flags that the build is known to have had. */
struct reported_flags_diff reported_flags_diff(const struct device *device,
					       const struct build *build, struct flags known,
					       struct arena *arena);
