/* Shares the time budget among the kernels. */
#pragma once

#include "replay/explain/study.h"

/* Fills in the explanation's kernels and findings. */
int campaign_conduct(struct study *study, struct error *err);
