/* Keeps the mappings that are open, and finds the launches that use their memory meanwhile. */
#pragma once

#include "analysis/order/collector.h"

/* Set `collector` and zero the rest. */
struct mappings {
	struct collector *collector;
	struct mapped_memory *memories;
	uint64_t steps;
	/* As access_history_first_incomplete(). */
	uint64_t first_incomplete;
};

/* Takes every command that touches memory. */
int mappings_add(struct mappings *mappings, const struct ordered_command *ordered);
void mappings_free(struct mappings *mappings);
