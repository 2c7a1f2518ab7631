/* The kernel as a side compiles it, and what it uses. A launch's source is parsed once per side. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"
#include "lib/clc/lexer.h"

/*
 * NULL if the source cannot be parsed; `reason`, unless it is NULL, then says why. What the code
 * gives lives as long as the explanation, but it can be executed only while the analysis is open.
 */
const struct code *analysis_code(const struct launch_analysis *analysis, const struct setup *setup,
				 const char **reason);
/* The answer to the question kernel_use, for observers. */
const struct kernel_use_fact *analysis_kernel_use(const struct launch_analysis *analysis);

/* Whether the kernel uses any of these features of enum kernel_feature, or that is unknown. */
static inline bool kernel_may_use(const struct launch_analysis *analysis, uint64_t features)
{
	return may_use(analysis_kernel_use(analysis), features);
}

/* Whether a built-in function of this name rounds up, down or towards zero. */
bool is_directed_rounding(struct token name);
