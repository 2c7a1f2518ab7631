/* Runs the diff of two captures, and picks the places at which its differences start. */
#pragma once

#include "analysis/explain/observe/two_runs/divergence.h"

struct divergences {
	/* In the order of A's steps. */
	struct divergence **items;
	size_t count;
	/* The launches of B that correspond to the selected launches of A. */
	struct selection partners;
};

/*
 * Also fills in the explanation's coverage, and adds what diff could not compare to its gaps. The
 * results lie in the explanation's arena.
 */
int divergences_find(struct divergences *divergences, struct diff *diff,
		     const struct selection *selection, struct explanation *explanation,
		     struct error *err);
/* Whether the results, and what the host got of them, differ by more than a slight error. */
bool divergence_is_gross(const struct divergence *divergence);
