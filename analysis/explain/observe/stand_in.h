/* Changes the sides of a launch that cannot be examined as they are, and notes what it changed. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"

/*
 * Takes the other side's first execution, and returns the execution to go on with.
 *
 * - If the device lacks the work-group size, and the kernel cannot tell, the device chooses one.
 * - If it still lacks something, such as an image format, another device of the machine makes the
 *   checks. Unless the user chose the device, that is the other side too.
 * - If the application died in the launch, and the recorded build crashes again on the recording
 *   device, that is the other side.
 */
struct execution stand_in_where_needed(struct launch_analysis *analysis, struct execution first);
