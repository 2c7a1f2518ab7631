/* What is kept of a run of results. It grows with the number of kernels, not of launches. */
#pragma once

#include "replay/sequence/replayer.h"

#define SUMMARY_MAX_REASONS 64
#define SUMMARY_MAX_DEVICE_PAIRS 16

struct verdict_counts {
	uint64_t launches, of[VERDICTS];
};

/*
 * VERDICT_DIVERGED if any did; else VERDICT_SKIPPED if any was not compared or there are other
 * gaps; else VERDICT_CLOSE or VERDICT_IDENTICAL.
 */
enum verdict overall_verdict(const struct verdict_counts *counts, bool has_gaps);

/* A result, and the memory that it needs. There is none while `result.kernel` is NULL. */
struct kept_result {
	struct launch_result result;
	struct arena arena;
};

struct first_of_verdict {
	uint64_t launch;
	/* As in its result. */
	const char *reason, *log;
};

struct kernel_summary {
	const char *name;
	struct verdict_counts counts;
	struct first_of_verdict first[VERDICTS];
	/* Of its launches that are close or diverged. */
	struct kept_result worst;
	UT_hash_handle hh;
};

/* Launches that failed or were skipped for one reason. */
struct reason_group {
	enum verdict verdict;
	const char *reason;
	uint64_t launches;
	/* Of the first of them. */
	uint64_t first;
	const char *kernel, *log;
};

/* Where launches were recorded, and where they went. */
struct device_pair {
	const struct device *recorded;
	const struct target *target;
};

struct launch_span {
	uint64_t count, first, last;
};

/* Zeroed, it is empty. It needs the replayer that gave the results. */
struct summary {
	struct verdict_counts counts;
	/* The first diverged launch. */
	struct kept_result first;
	/* Follow hh.next for all of them. */
	struct kernel_summary *kernels;
	struct reason_group reasons[SUMMARY_MAX_REASONS];
	size_t reason_count;
	struct device_pair device_pairs[SUMMARY_MAX_DEVICE_PAIRS];
	size_t device_pair_count;
	/* Launches of a light capture whose inputs or results could not be regenerated. */
	struct launch_span lost;
	struct arena arena;
};

/* May take over the result's arena, leaving it empty. */
void summary_add(struct summary *summary, const struct launch_result *result, struct arena *arena);
/* Puts the kernels and the reasons that matter most first. */
void summary_sort(struct summary *summary);
/* After sorting: the worst launch that is close or diverged, or NULL. */
const struct launch_result *summary_worst(const struct summary *summary);
/* The same, if the first divergence would give a wrong idea of it. */
const struct launch_result *summary_far_worse(const struct summary *summary);
void summary_free(struct summary *summary);
