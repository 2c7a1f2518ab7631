/*
 * Compares the launches that sampling has left, in order and as `replay` does. That is far faster
 * for each than the lab is, but takes builds of its own and spreads nothing over the run.
 */
#pragma once

#include "analysis/explain/kernel_state.h"

/* Zeroed, it has not begun. */
struct bulk_compare {
	struct replayer *replayer;
	bool is_over;
};

/* Goes on until the lab's time ends. `states` has one for each entry of the roster. */
void bulk_compare_continue(struct bulk_compare *bulk, struct explainer *explainer,
			   const struct launch_sampler *sampler, struct kernel_state *states);
void bulk_compare_close(struct bulk_compare *bulk);
