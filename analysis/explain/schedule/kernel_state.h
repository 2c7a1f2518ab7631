/* One kernel: compares its launches, picks some for the experiments, and keeps their findings. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"
#include "analysis/explain/schedule/launch_sampler.h"
#include "lib/compare/severity.h"

/* How many agreeing launches are searched for faults. */
#define MAX_AGREEING 6
/* On how many differing launches a fix is tried. */
#define MAX_FIX_LAUNCHES 32

struct kernel_state {
	const struct sampled_kernel *sampled;
	struct coverage *coverage;
	/* Differing launches: the earliest, the worst, and some more on which to try a fix. */
	uint64_t earliest, worst, others[MAX_FIX_LAUNCHES];
	struct severity earliest_severity, worst_severity;
	size_t other_count;
	/* How the worst launch differs, or NULL; and the names of its sides. */
	const struct difference *worst_difference;
	const char *sides[SIDE_COUNT];
	/* Whether the differing launches have yet to be analysed in full. */
	bool has_pending_differing;
	/* How many of them were analysed, or tried with a fix. */
	uint64_t differing_visited;
	/* Agreeing launches, with the hashes of their ranges and arguments. */
	uint64_t agreeing[MAX_AGREEING], agreeing_hashes[MAX_AGREEING];
	size_t agreeing_count, agreeing_done;
	/* The last launch that kernel_state_examine_launch() has analysed, if there is one. */
	bool has_examined_ahead;
	uint64_t examined_ahead;
	/*
	 * The last launch that differs from a file of --expect, if there is one; whether one does
	 * so more than slightly; and whether upstream_part_run() has explained what feeds the
	 * kernel.
	 */
	uint64_t last_unlike_file;
	bool is_unlike_file, is_far_from_file, has_upstream_part;
	/* The findings in the differing launches, and in the agreeing launches. */
	struct findings in_differing, in_agreeing;
	/*
	 * What the last pass over the differing launches added to `coverage`. Another pass replaces
	 * it.
	 */
	struct coverage differing_coverage;
};

/* Returns false if the time ran out, so that the launch remains to be compared. */
bool kernel_state_compare(struct explainer *explainer, struct kernel_state *state, uint64_t launch);
/*
 * Counts a launch by a replay's result. A launch that failed or was skipped there is compared
 * again.
 */
void kernel_state_add_replayed(struct explainer *explainer, struct kernel_state *state,
			       const struct launch_result *result);

void kernel_state_examine_differing(struct explainer *explainer, struct kernel_state *state);
/* Analyses the next agreeing launch. If the time runs out, that launch remains the next. */
void kernel_state_examine_agreeing(struct explainer *explainer, struct kernel_state *state);
/* Analyses a launch before it is compared. Its findings count as those of an agreeing launch. */
void kernel_state_examine_launch(struct explainer *explainer, struct kernel_state *state,
				 uint64_t launch);
/* Merges the kernel's findings, and adds them to the explanation. */
void kernel_state_report(struct explainer *explainer, const struct kernel_state *state);
