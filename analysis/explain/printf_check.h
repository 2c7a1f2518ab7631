/* Keeps `explain`, whose experiments are about memory, from passing a launch that prints otherwise.
 */
#pragma once

#include "analysis/explain/launch_analysis.h"

/* For a launch whose memory agrees: why its text is not known to agree, or NULL. */
const char *printf_check(struct launch_analysis *analysis, const struct execution *other);
