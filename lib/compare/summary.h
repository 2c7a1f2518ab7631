/*
 * The results of a run, counted by kernel and by verdict, with the first and the worst divergence.
 * Its size grows with the number of kernels, not of launches.
 */
#pragma once

#include "lib/compare/launch_result.h"
#include "lib/util/hash.h"

#define SUMMARY_MAX_REASONS 64
#define SUMMARY_MAX_DEVICE_PAIRS 16

struct verdict_counts {
	uint64_t launches, of[VERDICTS];
};

/*
 * The verdict on a whole run: diverged if any launch diverged; otherwise skipped if any was not
 * compared or `has_gaps` is set; otherwise close or identical.
 */
enum verdict overall_verdict(const struct verdict_counts *counts, bool has_gaps);

/* A result with the arena that holds it. Empty while `result.kernel` is NULL. */
struct kept_result {
	struct launch_result result;
	struct arena arena;
};

struct first_of_verdict {
	uint64_t launch;
	/* As in struct launch_result. */
	const char *reason, *log;
};

struct kernel_summary {
	const char *name;
	struct verdict_counts counts;
	struct first_of_verdict first[VERDICTS];
	/* The worst of the launches that are close or diverged. */
	struct kept_result worst;
	UT_hash_handle hh;
};

/* Launches that failed or were skipped for one reason. */
struct reason_group {
	enum verdict verdict;
	const char *reason;
	uint64_t launches;
	/* The number, the kernel and the log of the first such launch. */
	uint64_t first;
	const char *kernel, *log;
};

/* The device that launches were recorded on, and the one that they were replayed on. */
struct device_pair {
	const struct device *recorded;
	const struct target *target;
};

struct launch_span {
	uint64_t count, first, last;
};

/*
 * A zeroed summary is empty. It points into the replayer or diff that gave the results, and is
 * valid only while that is open.
 */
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

/* May take ownership of the result's arena, and then leaves *arena empty. */
void summary_add(struct summary *summary, const struct launch_result *result, struct arena *arena);
/* Sorts the kernels and the reasons, the most important first. */
void summary_sort(struct summary *summary);
/* After sorting: the worst launch that is close or diverged, or NULL. */
const struct launch_result *summary_worst(const struct summary *summary);
/* As summary_worst(), but NULL unless that launch is far worse than the first divergence. */
const struct launch_result *summary_far_worse(const struct summary *summary);
void summary_free(struct summary *summary);
