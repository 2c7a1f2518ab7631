/*
 * Compares the launches that sampling has left, in order and with `replay`'s pipeline. That is far
 * faster per launch than single executions, but needs builds of its own, and is no fair sample if
 * it is cut short.
 */
#pragma once

#include "analysis/explain/schedule/kernel_state.h"

/* A zeroed struct has not begun. */
struct bulk_compare {
	struct replayer *replayer;
	bool is_over;
};

/* Continues until the runner's deadline. `states` has one entry for each sampled kernel. */
void bulk_compare_continue(struct bulk_compare *bulk, struct explainer *explainer,
			   const struct launch_sampler *sampler, struct kernel_state *states);
void bulk_compare_close(struct bulk_compare *bulk);
