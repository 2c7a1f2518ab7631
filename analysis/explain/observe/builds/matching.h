/* Compares results as facts/compilers.h describes: up to the order in which atomics gave places. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"

/* Whether two results agree but for rounding, or for the places of their values. Either may be
 * NULL. */
bool results_match(const struct launch_analysis *analysis, const struct byte_source *a,
		   const struct byte_source *b);
/* The side's setup; for a reference that does not repeat the recording, with its device again. */
struct setup setup_with_device(const struct launch_analysis *analysis, size_t side);
