/* One kernel: compares its launches, picks some for the experiments, and keeps what they find. */
#pragma once

#include "analysis/explain/inquiry.h"
#include "analysis/explain/roster.h"
#include "lib/compare/gravity.h"

#define MOST_SAMPLES 6
#define MOST_CURE_TRIALS 32

struct dossier {
	const struct roster_entry *entry;
	struct coverage *coverage;
	/* Launches that differ: the earliest, one that is far worse, and some others. */
	uint64_t earliest, worst, others[MOST_CURE_TRIALS];
	struct gravity earliest_gravity, worst_gravity;
	size_t other_count;
	/* How the worst differs, or NULL; and what the sides are called. */
	const struct difference *worst_difference;
	const char *sides[PARTIES];
	/* Whether the experiments have yet to get through those. */
	bool has_open_suspects;
	/* Launches that do not, each with another geometry or other sizes or values. */
	uint64_t samples[MOST_SAMPLES], shapes[MOST_SAMPLES];
	size_t sample_count, samples_done;
	/* What was found in each of the two kinds. */
	struct findings in_suspects, in_samples;
	/* The suspects' part of the coverage, which another go at them replaces. */
	struct coverage suspects_tally;
};

/* False if the time ended first, so that the launch is still to be compared. */
bool dossier_compare(struct study *study, struct dossier *dossier, uint64_t launch);
/* Takes a replay's word for a launch. One that failed or was skipped there is compared here. */
void dossier_take_replayed(struct study *study, struct dossier *dossier,
			   const struct launch_result *result);

void dossier_examine_suspects(struct study *study, struct dossier *dossier);
/* Takes the next sample. It stays the next if the time ends first. */
void dossier_examine_sample(struct study *study, struct dossier *dossier);
/* Gives the findings to the explanation. */
void dossier_hand_over(struct study *study, const struct dossier *dossier);

/* Whether the kernel itself crashed or never ended. */
static inline bool has_broken_down(const struct lab_result *result)
{
	return result->was_built && result->kind >= OUTCOME_CRASHED;
}
