/* Gives the first time to the launch with which the run's NaNs and infinities begin. */
#pragma once

#include "analysis/explain/schedule/kernel_state.h"

/* Scans the capture until the deadline, and fills the explainer's `values`. */
void scan_for_non_finite(struct explainer *explainer);
/* Examines the launches that the scan suspects, in order, until one has a finding. */
void examine_first_non_finite(struct explainer *explainer, const struct launch_sampler *sampler,
			      struct kernel_state *states);
