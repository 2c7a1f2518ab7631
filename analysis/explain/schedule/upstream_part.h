/*
 * A file of --expect stands for the whole computation, so a selected launch may differ from it by
 * a fault outside the selection. The commands that feed such a launch are therefore explained too:
 * alone and as recorded, in a part like those of two runs. Only their faults are reported.
 */
#pragma once

#include "analysis/explain/schedule/kernel_state.h"

/*
 * Does nothing unless the kernel differs from a file and there is a selection, nor a second time.
 * Takes most of the time up to the deadline, if it needs that.
 */
void upstream_part_run(struct explainer *explainer, struct kernel_state *state);
/* Adds the parts' faults and notes to the explanation, which must have its own findings. */
void upstream_parts_merge(struct explanation *explanation);
void upstream_parts_free(struct explanation *explanation);
