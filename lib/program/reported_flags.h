/* Reads CL_PROGRAM_BUILD_OPTIONS, allowing for the way in which PoCL rewrites it. */
#pragma once

#include "lib/base/flags.h"
#include "lib/store/records.h"

struct reported_flags_diff {
	/* Reported but not known, spelled as an application would; and known but not reported. */
	struct flags extra, missing;
};

/* How the driver's report of a build departs from the flags that it is known to have had. */
struct reported_flags_diff reported_flags_diff(const struct device *device,
					       const struct build *build, struct flags known,
					       struct arena *arena);
