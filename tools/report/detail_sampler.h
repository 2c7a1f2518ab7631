/*
 * Chooses the launches that get details on the page, in one pass and in bounded memory.
 *
 * Each criterion, such as "the worst of its kernel", has a fixed number of slots. A launch claims
 * the slots whose criteria it meets, and displaces any earlier launch there. The caller builds
 * details only for a launch that has claimed a slot.
 */
#pragma once

#include "lib/compare/summary.h"
#include "tools/json.h"

#define MAX_SAMPLED_KERNELS 50
#define SAMPLE_INTERVALS 150

/* The criteria, the most important first. */
enum detail_rank {
	DETAIL_FIRST,
	DETAIL_WORST,
	DETAIL_FIRST_NONFINITE,
	DETAIL_FIRST_FAILED,
	DETAIL_FIRST_SKIPPED,
	DETAIL_KERNEL_FIRST,
	DETAIL_KERNEL_WORST,
	/* The first launch that is not identical in its interval of the run. */
	DETAIL_SAMPLE,
	DETAIL_RANKS,
};

struct detail_slot {
	/* NULL while the slot is empty. All slots of one launch share its details. */
	json_t *details;
	/* A shallow copy whose pointers dangle; valid only for difference_order(). */
	struct difference worst;
};

/* Set `expected`, the number of launches, and zero the rest. */
struct detail_sampler {
	uint64_t expected, seen;
	/* Indexed by kernel or by interval; the ranks for the whole run use index 0. */
	struct detail_slot slots[DETAIL_RANKS][SAMPLE_INTERVALS];
	/* The names are not copied, and must outlast the last launch. */
	const char *kernels[MAX_SAMPLED_KERNELS];
	/* For each rank, the slot that the latest launch has claimed, or NULL. */
	struct detail_slot *claimed[DETAIL_RANKS];
};

/*
 * Returns the best rank that the launch has claimed, in which case detail_sampler_store() must
 * follow; or DETAIL_RANKS if it has claimed none.
 */
enum detail_rank detail_sampler_offer(struct detail_sampler *sampler,
				      const struct launch_result *result);
/* Puts the details into the claimed slots, and takes ownership of them. */
void detail_sampler_store(struct detail_sampler *sampler, json_t *details);
/* Returns all details, the most important first. Each lists the criteria that it met in `why`. */
json_t *detail_sampler_close(struct detail_sampler *sampler);
