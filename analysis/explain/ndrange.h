/* Counts the work-items and work-groups of a launch, and finds out its work-group size. */
#pragma once

#include "analysis/explain/launch_analysis.h"

/* False if the source has no means to tell one work-group size from another. */
bool kernel_may_use_groups(const struct launch_analysis *analysis);
/* The geometry of a party, with the work-group size that its runtime chooses if that matters. */
const struct launch *analysis_range(struct launch_analysis *analysis, size_t side);

uint64_t ndrange_items(const uint64_t sizes[3], uint64_t dimensions);
/* The work-group size must be known. */
uint64_t ndrange_groups(const struct launch *range);
uint64_t ndrange_groups_along(const struct launch *range, size_t dimension);
/* "16x16" */
const char *ndrange_text(const uint64_t sizes[3], uint64_t dimensions, struct arena *arena);
/* Keeps at most this many work-groups: the first and the last ones of each dimension. */
struct launch ndrange_sample(const struct launch *whole, uint64_t groups);
