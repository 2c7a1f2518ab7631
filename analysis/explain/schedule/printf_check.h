/* The experiments look only at memory, so this catches a launch that prints other text. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"

/* For a launch whose memory agrees: why its printed text is not known to agree, or NULL. */
const char *printf_check(const struct launch_analysis *analysis, const struct execution *other);
