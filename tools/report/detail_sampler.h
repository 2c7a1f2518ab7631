/* Decides, as the launches go by, which of them get details on the page. */
#pragma once

#include "replay/sequence/result/summary.h"
#include "tools/json.h"

#define MAX_SAMPLED_KERNELS 50
#define SAMPLE_INTERVALS 150

/* Why a launch is chosen, the best reason first. */
enum detail_rank {
	DETAIL_FIRST,
	DETAIL_WORST,
	DETAIL_FIRST_SPECIAL,
	DETAIL_FIRST_FAILED,
	DETAIL_FIRST_SKIPPED,
	DETAIL_KERNEL_FIRST,
	DETAIL_KERNEL_WORST,
	/* The first that is not identical in its stretch of the run. */
	DETAIL_SAMPLE,
	DETAIL_RANKS,
};

extern const char *const detail_rank_texts[DETAIL_RANKS];

struct detail_slot {
	/* NULL while it is empty. Seats share the details of a launch. */
	json_t *details;
	/* Good only for difference_order(). */
	struct difference worst;
};

/* Zeroed but for `expected`, it is empty. */
struct detail_sampler {
	uint64_t expected, seen;
	struct detail_slot slots[DETAIL_RANKS][SAMPLE_INTERVALS];
	/* They must last as long as launches come. */
	const char *kernels[MAX_SAMPLED_KERNELS];
	/* By merit: what the last launch has won, or NULL. */
	struct detail_slot *claimed[DETAIL_RANKS];
};

/* The best merit that a launch has so far, or MERITS. If it has one, detail_sampler_store() must
 * follow. */
enum detail_rank detail_sampler_offer(struct detail_sampler *sampler,
				      const struct launch_result *result);
/* Takes over the details. */
void detail_sampler_store(struct detail_sampler *sampler, json_t *details);
/* An array of all details, those that matter most first, each with its merits as `why`. */
json_t *detail_sampler_close(struct detail_sampler *sampler);
