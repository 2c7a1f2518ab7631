/* Finds, for each step of one capture, the step of another that stands for the same work. */
#pragma once

#include "analysis/diff/timeline.h"

/* The two captures are sides 0 and 1. */
struct alignment {
	/* By step, and by store: its counterpart on the other side, or 0. */
	uint32_t *steps[2], *objects[2];
};

struct alignment align_steps(struct timeline *const timelines[2], struct arena *arena);
