/*
 * Compares the launches that sampling has left, in order and as `replay` does. That is far faster
 * for each than the lab is, but takes builds of its own and spreads nothing over the run.
 */
#pragma once

#include "analysis/explain/dossier.h"

/* Zeroed, it has not begun. */
struct sweep {
	struct replayer *replayer;
	bool is_over;
};

/* Goes on until the lab's time ends. `dossiers` has one for each entry of the roster. */
void sweep_on(struct sweep *sweep, struct study *study, const struct roster *roster,
	      struct dossier *dossiers);
void sweep_close(struct sweep *sweep);
