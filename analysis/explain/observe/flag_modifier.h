/* Which tool or environment variable changed a flag of the recorded build. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"

/* The name of what added the flag to the launch's recorded build or removed it; or NULL. */
const char *flag_modifier_name(const struct launch_analysis *analysis, const struct flag *flag);
