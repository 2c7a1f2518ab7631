#include "lib/compare/summary.h"

#include <assert.h>
#include <stdlib.h>

#include "lib/compare/severity.h"
#include "lib/program/device_model.h"
#include "lib/util/util.h"

static void count_launch(struct verdict_counts *counts, enum verdict verdict)
{
	counts->launches++;
	counts->of[verdict]++;
}

static void add_to_span(struct launch_span *span, uint64_t launch)
{
	span->first = span->count ? MIN(span->first, launch) : launch;
	span->count++;
	span->last = MAX(span->last, launch);
}

static struct kernel_summary *find_or_add_kernel(struct summary *summary, const char *name)
{
	struct kernel_summary *kernel;

	HASH_FIND_STR(summary->kernels, name, kernel);
	if (!kernel) {
		kernel = must(arena_alloc(&summary->arena, 1, sizeof *kernel));
		kernel->name = name;
		HASH_ADD_KEYPTR(hh, summary->kernels, name, strlen(name), kernel);
	}
	return kernel;
}

static void add_device_pair(struct summary *summary, const struct launch_result *result)
{
	for (size_t i = 0; i < summary->device_pair_count; i++)
		if (summary->device_pairs[i].target == result->target &&
		    (summary->device_pairs[i].recorded == result->recorded ||
		     device_is_same(summary->device_pairs[i].recorded, result->recorded)))
			return;
	if (summary->device_pair_count < SUMMARY_MAX_DEVICE_PAIRS)
		summary->device_pairs[summary->device_pair_count++] =
			(struct device_pair){result->recorded, result->target};
}

static struct reason_group *find_reason(struct summary *summary, enum verdict verdict,
					const char *reason)
{
	for (size_t i = 0; i < summary->reason_count; i++)
		if (summary->reasons[i].verdict == verdict &&
		    strcmp(summary->reasons[i].reason, reason) == 0)
			return &summary->reasons[i];
	return NULL;
}

static void add_reason(struct summary *summary, const struct launch_result *result)
{
	const char *reason = result->reason;
	struct reason_group *group = find_reason(summary, result->verdict, reason);

	/* The last two groups are kept for the remaining failed and skipped launches. */
	if (!group && summary->reason_count >= SUMMARY_MAX_REASONS - 2) {
		reason = "for other reasons";
		group = find_reason(summary, result->verdict, reason);
	}
	if (group) {
		group->launches++;
		return;
	}
	assert(summary->reason_count < SUMMARY_MAX_REASONS);
	summary->reasons[summary->reason_count++] = (struct reason_group){
		.verdict = result->verdict,
		.reason = must(arena_strdup(&summary->arena, reason)),
		.launches = 1,
		.first = (uint64_t)result->command.launch.number,
		.kernel = result->kernel->name,
		.log = result->log ? must(arena_strdup(&summary->arena, result->log)) : NULL,
	};
}

/* Negative if `a` is worse than `b`. Both must be close or diverged. */
static int result_order(const struct launch_result *a, const struct launch_result *b)
{
	if (a->verdict != b->verdict)
		return a->verdict == VERDICT_DIVERGED ? -1 : 1;
	return difference_order(a->judgement.differences, b->judgement.differences);
}

static void keep_result(struct kept_result *kept, const struct launch_result *result,
			struct arena *arena)
{
	arena_free(&kept->arena);
	*kept = (struct kept_result){*result, *arena};
	*arena = (struct arena){0};
}

void summary_add(struct summary *summary, const struct launch_result *result, struct arena *arena)
{
	struct kernel_summary *kernel = find_or_add_kernel(summary, result->kernel->name);

	if (!kernel->counts.of[result->verdict])
		kernel->first[result->verdict] =
			(struct first_of_verdict){(uint64_t)result->command.launch.number,
						  arena_strdup(&summary->arena, result->reason),
						  arena_strdup(&summary->arena, result->log)};
	must_succeed(!summary->arena.failed);
	count_launch(&summary->counts, result->verdict);
	count_launch(&kernel->counts, result->verdict);
	add_device_pair(summary, result);
	if (result->lost)
		add_to_span(&summary->lost, (uint64_t)result->command.launch.number);
	if (result->verdict >= VERDICT_FAILED)
		add_reason(summary, result);
	if (result->verdict != VERDICT_CLOSE && result->verdict != VERDICT_DIVERGED)
		return;
	/* The first divergence is never replaced, so a kernel's worst can share its arena. */
	if (result->verdict == VERDICT_DIVERGED && !summary->first.result.kernel)
		keep_result(&summary->first, result, arena);
	if (!kernel->worst.result.kernel || result_order(result, &kernel->worst.result) < 0)
		keep_result(&kernel->worst, result, arena);
}

static int kernel_order(const struct kernel_summary *a, const struct kernel_summary *b)
{
	static const enum verdict by_importance[] = {VERDICT_DIVERGED, VERDICT_FAILED,
						     VERDICT_SKIPPED, VERDICT_CLOSE};

	for (size_t i = 0; i < COUNT_OF(by_importance); i++) {
		bool in_a = a->counts.of[by_importance[i]], in_b = b->counts.of[by_importance[i]];

		if (in_a != in_b)
			return in_a ? -1 : 1;
		if (in_a && by_importance[i] < VERDICT_FAILED)
			return result_order(&a->worst.result, &b->worst.result);
	}
	return 0;
}

static int reason_order(const void *left, const void *right)
{
	const struct reason_group *a = left, *b = right;

	if (a->verdict != b->verdict)
		return a->verdict == VERDICT_FAILED ? -1 : 1;
	return (a->first > b->first) - (a->first < b->first);
}

void summary_sort(struct summary *summary)
{
	HASH_SORT(summary->kernels, kernel_order);
	qsort(summary->reasons, summary->reason_count, sizeof *summary->reasons, reason_order);
}

const struct launch_result *summary_worst(const struct summary *summary)
{
	for (const struct kernel_summary *at = summary->kernels; at; at = at->hh.next)
		if (at->worst.result.kernel)
			return &at->worst.result;
	return NULL;
}

const struct launch_result *summary_far_worse(const struct summary *summary)
{
	const struct launch_result *worst = summary_worst(summary);

	if (!worst || !summary->first.result.kernel)
		return NULL;

	struct severity first = judgement_severity(&summary->first.result.judgement);
	return severity_is_far_worse(judgement_severity(&worst->judgement), first) ? worst : NULL;
}

void summary_free(struct summary *summary)
{
	for (struct kernel_summary *at = summary->kernels; at; at = at->hh.next)
		arena_free(&at->worst.arena);
	HASH_CLEAR(hh, summary->kernels);
	arena_free(&summary->first.arena);
	arena_free(&summary->arena);
}

enum verdict overall_verdict(const struct verdict_counts *counts, bool has_gaps)
{
	if (counts->of[VERDICT_DIVERGED])
		return VERDICT_DIVERGED;
	if (counts->of[VERDICT_FAILED] || counts->of[VERDICT_SKIPPED] || has_gaps)
		return VERDICT_SKIPPED;
	return counts->of[VERDICT_CLOSE] ? VERDICT_CLOSE : VERDICT_IDENTICAL;
}
