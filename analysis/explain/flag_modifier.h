/* What tools and variables did to the recorded builds. */
#pragma once

#include "analysis/explain/launch_analysis.h"

/* Who added the flag to the launch's recorded build or took it out; or NULL. */
const char *flag_modifier_name(struct launch_analysis *analysis, const struct flag *flag);
/* Says so, if anyone did. */
void add_flag_modifier_evidence(struct launch_analysis *analysis, struct finding *finding,
				const struct flag *flag);
