/*
 * A place at which the results of two runs start to differ: a launch and its partner, or a read by
 * the host. It is the subject of the questions ABOUT_TWO_RUNS.
 */
#pragma once

#include "analysis/diff/diff.h"
#include "analysis/explain/observe/launch_analysis.h"

struct divergence {
	struct diff *diff;
	/* The step of A. */
	uint32_t step;
	/* Of a read: how it differs. NULL for a launch. */
	const struct traced_difference *read;
	/* Of a launch. */
	struct diff_launch compared;
	struct launch_pairing pairing;

	/* The launch that findings name: B's, unless A's crashed or wrote what was read. */
	unsigned suspect;
	int64_t launch;
	const char *kernel;
	/* How the recorded results differ; NULL if one is missing. */
	const struct difference *difference;
	/* How the suspect's process ended during the launch, or NULL. */
	const char *crash;
	/* How many launches of the kernel start a difference. */
	uint64_t launches;
	/* These are as in struct host_changes_fact. */
	bool is_reach_known, is_reach_indirect;
	const struct difference *reach, *earlier_read;
	uint64_t earlier_read_after, launch_counts[RUNS];

	/* Each run's device; and that device on this machine, or NULL. */
	const struct device *devices[RUNS];
	const struct target *targets[RUNS];
	/* The device for the swaps, and the two launches. All NULL if `reason` says why not. */
	const struct target *target;
	const struct launch_analysis *analyses[RUNS];
	const char *reason;

	/* NULL until the divergence is examined; and its finding, if it has one. */
	const struct facts *facts;
	struct finding *finding;
	/* Lives as long as the explanation. */
	struct arena *arena;
};

static inline bool divergence_has_other_layout(const struct divergence *divergence)
{
	return divergence->difference && divergence->difference->verdict == VERDICT_SKIPPED;
}

/* The fact `sides`, with the two recordings as the sides. */
void observe_recorded_sides(const struct divergence *divergence, struct sides_fact *fact);
