/* The selected launches by kernel, in an order that is a fair sample wherever it is cut off. */
#pragma once

#include "lib/base/selection.h"
#include "lib/store/reader.h"
#include "lib/util/map.h"

/* The launches of one kernel, however often its program was built. */
struct sampled_kernel {
	const char *name;
	uint64_t *launches;
	size_t count;
	/* Its place among the entries. */
	size_t index;
	/* How many of the launches have been put in line, and the state of that choice. */
	size_t queued, cursor;
};

struct sampled_launch {
	uint64_t launch;
	const struct sampled_kernel *sampled;
};

struct launch_sampler {
	/* In the order of their first launches. */
	struct map by_code;
	size_t count;
	/* By a kernel's id: its entry, or NULL if it is not selected. */
	struct map kernels;
	/* The numbers of the launches that were ticked off. */
	struct map compared;
	uint64_t compared_count;
	/* The present round, how far it has got, and how many launches of a kernel it may have. */
	struct sampled_launch *round;
	size_t round_size, position, per_round;
	/* By how much the batch grows from round to round. */
	size_t growth;
};

/* launch_sampler_free() must follow in any case. */
int launch_sampler_open(struct launch_sampler *sampler, struct reader *reader,
			const struct selection *selection, struct error *err);
void launch_sampler_free(struct launch_sampler *sampler);
/*
 * NULL after the last. Each kernel gives its first launch, its last, and then ever more in between,
 * but none that was ticked off.
 */
const struct sampled_launch *launch_sampler_next(struct launch_sampler *sampler);
void launch_sampler_mark_compared(struct launch_sampler *sampler, uint64_t launch);
/* The entry of a selected launch; NULL if it was ticked off. */
const struct sampled_kernel *launch_sampler_pending(const struct launch_sampler *sampler,
						    const struct launch *launch);
