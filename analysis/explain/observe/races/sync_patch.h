/* Tries patches for races and barriers: first under Oclgrind, and then on the sides. */
#pragma once

#include "analysis/explain/observe/oclgrind/oclgrind.h"

/* The flags for a barrier that fences all memory in which the run has races. */
const char *fence_for_races(const struct oclgrind_run *oclgrind);
/* Whether a rerun of `base` ended without a race, a divergence, or a bad access that is new. */
bool is_in_order(const struct oclgrind_run *base, const struct oclgrind_run *rerun);
/* For changed texts that Oclgrind has accepted. */
struct sync_patch sync_patch_on_sides(const struct launch_analysis *analysis,
				      struct program_texts texts);
