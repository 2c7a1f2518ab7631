/* Shares the time budget among the kernels. */
#pragma once

#include "analysis/explain/study.h"

/* Fills in the explanation's kernels and findings. */
int campaign_conduct(struct study *study, struct error *err);
