/* Finds the line of a kernel on which a choice of the host takes effect. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"

/* Sets the change's location, unless it has one or the source shows none. */
void find_governed_line(const struct launch_analysis *analysis, struct host_change *change);
