/* One kernel: compares its launches, picks some for the experiments, and keeps what they find. */
#pragma once

#include "analysis/explain/launch_analysis.h"
#include "analysis/explain/launch_sampler.h"
#include "lib/compare/severity.h"

#define MAX_AGREEING 6
#define MAX_FIX_LAUNCHES 32

struct kernel_state {
	const struct sampled_kernel *sampled;
	struct coverage *coverage;
	/* Launches that differ: the earliest, one that is far worse, and some others. */
	uint64_t earliest, worst, others[MAX_FIX_LAUNCHES];
	struct severity earliest_severity, worst_severity;
	size_t other_count;
	/* How the worst differs, or NULL; and what the sides are called. */
	const struct difference *worst_difference;
	const char *sides[SIDE_COUNT];
	/* Whether the experiments have yet to get through those. */
	bool has_pending_differing;
	/* Launches that do not, each with another geometry or other sizes or values. */
	uint64_t agreeing[MAX_AGREEING], agreeing_hashes[MAX_AGREEING];
	size_t agreeing_count, agreeing_done;
	/* What was found in each of the two kinds. */
	struct findings in_differing, in_agreeing;
	/* The suspects' part of the coverage, which another go at them replaces. */
	struct coverage differing_coverage;
};

/* False if the time ended first, so that the launch is still to be compared. */
bool kernel_state_compare(struct explainer *explainer, struct kernel_state *state, uint64_t launch);
/* Takes a replay's word for a launch. One that failed or was skipped there is compared here. */
void kernel_state_add_replayed(struct explainer *explainer, struct kernel_state *state,
			       const struct launch_result *result);

void kernel_state_examine_differing(struct explainer *explainer, struct kernel_state *state);
/* Takes the next sample. It stays the next if the time ends first. */
void kernel_state_examine_agreeing(struct explainer *explainer, struct kernel_state *state);
/* Gives the findings to the explanation. */
void kernel_state_report(struct explainer *explainer, const struct kernel_state *state);

/* Whether the kernel itself crashed or never ended. */
static inline bool crashed_or_hung(const struct execution *result)
{
	return result->was_built && result->kind >= OUTCOME_CRASHED;
}
