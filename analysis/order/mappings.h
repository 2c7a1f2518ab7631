/* The mappings that are open, and the launches that use memory meanwhile. */
#pragma once

#include "analysis/order/findings.h"

/* Zeroed but for its findings, it is empty. */
struct mappings {
	struct findings *findings;
	struct mapped_memory *memories;
	uint64_t steps;
	/* As ledger_first_cut(). */
	uint64_t first_cut;
};

/* Takes every command that touches memory. */
int mappings_add(struct mappings *mappings, const struct placed_command *placed);
void mappings_free(struct mappings *mappings);
