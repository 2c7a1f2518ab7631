/* The build flags that let a compiler change floating-point results. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"

#define NO_CONTRACTION "#pragma OPENCL FP_CONTRACT OFF\n"

struct flags relaxing_flags(const struct launch_analysis *analysis, const struct setup *setup);
/* The same flags as one string in result_arena, for `dropped_flags`; or NULL. */
const char *relaxing_text(const struct launch_analysis *analysis, const struct setup *setup);
