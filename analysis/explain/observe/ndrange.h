/* Counts the work-items and work-groups of a launch, and finds out its work-group size. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"

/* False if nothing in the source could depend on the work-group size. */
bool kernel_may_use_groups(const struct launch_analysis *analysis);
/*
 * A side's range. If the application left the work-group size open and it may matter, this has the
 * size that the side's runtime chooses.
 */
const struct launch *analysis_range(const struct launch_analysis *analysis, size_t side);

/* The product of the sizes; UINT64_MAX on overflow. */
uint64_t ndrange_items(const uint64_t sizes[3], uint64_t dimensions);
/* These count 1 along a dimension whose work-group size is not known. */
uint64_t ndrange_groups(const struct launch *range);
uint64_t ndrange_groups_along(const struct launch *range, size_t dimension);
/* "16x16" */
const char *ndrange_text(const uint64_t sizes[3], uint64_t dimensions, struct arena *arena);
/*
 * Halves the longest dimension until at most this many work-groups are left. id_remap_apply() makes
 * those stand for the first and the last groups of each dimension.
 */
struct launch ndrange_sample(const struct launch *whole, uint64_t groups);
