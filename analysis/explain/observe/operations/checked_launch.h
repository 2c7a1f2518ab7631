/* The checked build of a launch on the check side, which is made and observed only once. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"
#include "analysis/instrument/checked/checked.h"

struct checked_launch {
	/* Why there is no build or the run failed, or NULL. It lives as long as the explanation. */
	const char *reason;
	const struct checked_build *build;
	/* With all checks in MODE_OBSERVE. */
	struct checked_run run;
};

/* Never NULL. It lives as long as the analysis, and so do the texts in its violations. */
const struct checked_launch *analysis_checked_launch(const struct launch_analysis *analysis);
/* Runs the build again with other modes, and with a time limit in case the kernel then hangs. */
struct checked_run checked_launch_rerun(const struct checked_launch *checked,
					const enum check_mode *modes, struct arena *arena);
