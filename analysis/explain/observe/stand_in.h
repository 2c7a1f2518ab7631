/* Changes the sides of a launch that cannot be examined as they are, and notes what it changed. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"

/*
 * Takes the other side's first execution, and returns the execution to go on with.
 *
 * - If the device lacks the work-group size, and the kernel cannot tell, the device chooses one.
 * - If it lacks an image's channel order, it gets the same pixels as CL_RGBA, where that is
 * possible.
 * - If it still cannot run the launch, and the recording device is absent, another device of the
 *   machine is the other side.
 * - If the application died in the launch, and the recorded build crashes again on the recording
 *   device, that is the other side.
 */
struct execution stand_in_where_needed(struct launch_analysis *analysis, struct execution first);
