/*
 * Explains why two recorded runs differ. Only the observers of a divergence know of two captures.
 * Everything else is done by *parts*: ordinary explanations of one capture each, whose findings are
 * merged. The phases, in order:
 *
 *   1. Diff the captures, and pick the divergences: the places at which differences start.
 *   2. At each gross divergence, swap the host's changes to find those that make the difference.
 *   3. Where those are innocent, explain one run's launch with the other run's device and compiler
 *      flags as the other side. No other launch is compared across devices, since its host might
 *      have chosen otherwise there.
 *   4. Explain each capture alone, B first, for its faults.
 *   5. Repeat 2 and 3 for the slight divergences.
 */
#pragma once

#include "analysis/explain/schedule/divergences.h"

struct explained_part {
	unsigned run;
	/* The part has the other run's device and flags as its other side. */
	bool is_across;
	struct side side;
	struct selection selection;
	struct explain_settings settings;
	struct explanation explanation;
	struct explained_part *next;
};

struct two_runs {
	struct explain_settings settings;
	struct explanation *explanation;
	struct timeline *timelines[RUNS];
	struct diff *diff;
	struct divergences divergences;
	/* All targets; and the one that stands in if no run's device is here, or NULL. */
	struct catalog catalog;
	const struct target *stand_in;
	/* By run: the part that executes the swaps, or NULL before its first use. */
	struct explained_part *swappers[RUNS];
	/* The latest first. */
	struct explained_part *parts;
	uint64_t deadline_ns;
};

/* The explanation must have its `two_runs`, of which only the first two members are set. */
int two_runs_explain(struct two_runs *runs, char *const paths[RUNS], struct diff_settings settings,
		     struct error *err);
void two_runs_close(struct two_runs *runs);
/* Merges the parts' findings with those about the divergences, and puts them in order. */
void two_runs_merge(struct two_runs *runs);
