/* Which tool or environment variable changed a flag of the recorded build. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"

/* Each name is NULL if nothing known did that, and lives as long as the explanation. */
struct flag_modifiers {
	const char *added_by, *removed_by;
};

struct flag_modifiers flag_modifiers_of(const struct launch_analysis *analysis,
					const struct flag *flag);
