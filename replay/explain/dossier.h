/* Compares a kernel's launches, and picks those that the experiments are to look at. */
#pragma once

#include "replay/compare/gravity.h"
#include "replay/explain/inquiry.h"
#include "replay/explain/roster.h"

#define MOST_SAMPLES 6
#define MOST_CURE_TRIALS 32

/* What comparing has found out about one kernel. */
struct dossier {
	const struct roster_entry *entry;
	struct coverage *coverage;
	size_t turn;
	/* Launches that differ: the earliest, one that is far worse, and some others. */
	uint64_t earliest, worst, others[MOST_CURE_TRIALS];
	struct gravity earliest_gravity, worst_gravity;
	size_t other_count;
	/* Launches that do not, each with another geometry or other sizes or values. */
	uint64_t samples[MOST_SAMPLES], shapes[MOST_SAMPLES];
	size_t sample_count;
};

void dossier_compare(struct study *study, struct dossier *dossier, const struct command *command);

/* Whether the kernel itself crashed or never ended. */
static inline bool has_broken_down(const struct lab_result *result)
{
	return result->was_built && result->kind >= OUTCOME_CRASHED;
}
