#include "tools/report/detail_sampler.h"

#include <assert.h>

#include "lib/compare/severity.h"

static_assert(MAX_SAMPLED_KERNELS <= SAMPLE_INTERVALS, "each kernel needs a slot");

/*
 * Samples are listed with this stride, which is coprime with SAMPLE_INTERVALS. They then span the
 * whole run even if the page has room only for the first few.
 */
#define STRIDE 59

static const char *const detail_rank_texts[DETAIL_RANKS] = {
	[DETAIL_FIRST] = "the first divergence",
	[DETAIL_WORST] = "the worst difference",
	[DETAIL_FIRST_NONFINITE] = "the first new NaN or infinity",
	[DETAIL_FIRST_FAILED] = "the first that failed",
	[DETAIL_FIRST_SKIPPED] = "the first that was skipped",
	[DETAIL_KERNEL_FIRST] = "its kernel's first that is not identical",
	[DETAIL_KERNEL_WORST] = "its kernel's worst",
	[DETAIL_SAMPLE] = "a sample of its part of the run",
};

/* Finds or adds the kernel's name. Returns MAX_SAMPLED_KERNELS if the table is full. */
static size_t kernel_index(struct detail_sampler *sampler, const char *name)
{
	size_t i = 0;

	while (i < MAX_SAMPLED_KERNELS && sampler->kernels[i] &&
	       strcmp(sampler->kernels[i], name) != 0)
		i++;
	if (i < MAX_SAMPLED_KERNELS)
		sampler->kernels[i] = name;
	return i;
}

static void claim_if_first(struct detail_sampler *sampler, enum detail_rank rank, size_t index)
{
	if (!sampler->slots[rank][index].details)
		sampler->claimed[rank] = &sampler->slots[rank][index];
}

static void claim_if_worse(struct detail_sampler *sampler, enum detail_rank rank, size_t index,
			   const struct difference *difference)
{
	struct detail_slot *slot = &sampler->slots[rank][index];

	if (!slot->details || difference_order(difference, &slot->worst) < 0) {
		slot->worst = *difference;
		sampler->claimed[rank] = slot;
	}
}

static void claim_slots(struct detail_sampler *sampler, const struct launch_result *result,
			size_t interval)
{
	static const enum detail_rank firsts[VERDICTS] = {[VERDICT_DIVERGED] = DETAIL_FIRST,
							  [VERDICT_FAILED] = DETAIL_FIRST_FAILED,
							  [VERDICT_SKIPPED] = DETAIL_FIRST_SKIPPED};
	size_t kernel = kernel_index(sampler, result->kernel->name);

	claim_if_first(sampler, DETAIL_SAMPLE, interval);
	if (result->verdict != VERDICT_CLOSE)
		claim_if_first(sampler, firsts[result->verdict], 0);
	if (kernel < MAX_SAMPLED_KERNELS)
		claim_if_first(sampler, DETAIL_KERNEL_FIRST, kernel);
	if (result->verdict > VERDICT_DIVERGED)
		return;
	claim_if_worse(sampler, DETAIL_WORST, 0, result->judgement.differences);
	if (kernel < MAX_SAMPLED_KERNELS)
		claim_if_worse(sampler, DETAIL_KERNEL_WORST, kernel, result->judgement.differences);
	if (judgement_severity(&result->judgement).has_new_nonfinite)
		claim_if_first(sampler, DETAIL_FIRST_NONFINITE, 0);
}

enum detail_rank detail_sampler_offer(struct detail_sampler *sampler,
				      const struct launch_result *result)
{
	uint64_t interval = sampler->seen++ * SAMPLE_INTERVALS / MAX(sampler->expected, 1);
	enum detail_rank best = 0;

	memset(sampler->claimed, 0, sizeof sampler->claimed);
	if (result->verdict != VERDICT_IDENTICAL)
		claim_slots(sampler, result, MIN(interval, SAMPLE_INTERVALS - 1));
	while (best < DETAIL_RANKS && !sampler->claimed[best])
		best++;
	return best;
}

void detail_sampler_store(struct detail_sampler *sampler, json_t *details)
{
	for (enum detail_rank rank = 0; rank < DETAIL_RANKS; rank++)
		if (sampler->claimed[rank]) {
			json_decref(sampler->claimed[rank]->details);
			sampler->claimed[rank]->details = json_incref(details);
		}
	json_decref(details);
}

static void list_slot(json_t *list, json_t *details, enum detail_rank rank)
{
	json_t *why = json_object_get(details, "why");

	if (!why) {
		json_set(details, "why", json_pack("[s]", detail_rank_texts[rank]));
		json_append(list, json_incref(details));
	} else if (rank < DETAIL_KERNEL_FIRST) {
		json_append(why, json_string(detail_rank_texts[rank]));
	}
}

json_t *detail_sampler_close(struct detail_sampler *sampler)
{
	json_t *list = must(json_array());

	for (enum detail_rank rank = 0; rank < DETAIL_RANKS; rank++)
		for (size_t i = 0; i < SAMPLE_INTERVALS; i++) {
			size_t index = rank == DETAIL_SAMPLE ? i * STRIDE % SAMPLE_INTERVALS : i;
			struct detail_slot *slot = &sampler->slots[rank][index];

			if (slot->details)
				list_slot(list, slot->details, rank);
			json_decref(slot->details);
			slot->details = NULL;
		}
	return list;
}
