/* Divides the time budget among the phases of `explain`, and among the kernels. */
#pragma once

#include "analysis/explain/observe/explainer.h"

/* Fills in the explanation's kernels and findings. */
int scheduler_run(struct explainer *explainer, struct error *err);
