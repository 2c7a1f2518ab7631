/* Groups the selected launches by kernel, and orders them so that every prefix is a fair sample. */
#pragma once

#include "lib/base/selection.h"
#include "lib/store/reader.h"
#include "lib/util/map.h"

/* The launches of one kernel, however often its program was built. */
struct sampled_kernel {
	const char *name;
	uint64_t *launches;
	size_t count;
	/* The kernel's position in `by_code`. */
	size_t index;
	/* How many launches have been put into a round, and the state of next_index(). */
	size_t queued, cursor;
};

struct sampled_launch {
	uint64_t launch;
	const struct sampled_kernel *sampled;
};

struct launch_sampler {
	/*
	 * The struct sampled_kernel for each name, source and flags, in the order of their first
	 * launches.
	 */
	struct map by_code;
	size_t count;
	/*
	 * For each kernel id: a pointer to its struct sampled_kernel, or NULL if it is not
	 * selected.
	 */
	struct map kernels;
	/* The numbers of the launches that have been compared. */
	struct map compared;
	uint64_t compared_count;
	/* The current round, the position in it, and its number of launches per kernel. */
	struct sampled_launch *round;
	size_t round_size, position, per_round;
	/* The factor by which `per_round` grows from round to round. */
	size_t growth;
};

/* launch_sampler_free() must follow in any case. */
int launch_sampler_open(struct launch_sampler *sampler, struct reader *reader,
			const struct selection *selection, struct error *err);
void launch_sampler_free(struct launch_sampler *sampler);
/*
 * Returns NULL after the last launch. Each kernel gives its first launch, its last, and then ever
 * more in between. Launches that are marked as compared are skipped.
 */
const struct sampled_launch *launch_sampler_next(struct launch_sampler *sampler);
void launch_sampler_mark_compared(struct launch_sampler *sampler, uint64_t launch);
/* The kernel of a selected launch; NULL if the launch has been compared. */
const struct sampled_kernel *launch_sampler_pending(const struct launch_sampler *sampler,
						    const struct launch *launch);
