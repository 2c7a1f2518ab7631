/* Executes a launch on the check side with guard zones around its buffers. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"

/*
 * Whether the launch writes outside one access, or reads there to any effect; "not measured" if it
 * does not finish, or its result varies by itself. `base` may set the size of the guard zones.
 */
enum answer guard_zones_test(const struct launch_analysis *analysis, struct variation base,
			     size_t access);
