/*
 * Finds, for each step of one capture, the step of the other capture that does the same work.
 *
 * Steps can match only within a family: one kernel name, or one kind of transfer. They are matched
 * in the first capture's order, so that each match is evidence for the later steps that use its
 * data. If the next step of the corresponding thread fits perfectly, it is taken. Otherwise an
 * index supplies a few candidates (candidates.c), which are scored (match_score.c). The best one is
 * taken unless it has a better partner itself, which keeps an extra launch from taking the partner
 * of a real one. Results hardly count, or the alignment could hide a difference.
 */
#pragma once

#include "analysis/diff/timeline.h"

struct alignment {
	/* By side, and then by step or by root object: the counterpart on the other side, or 0. */
	uint32_t *steps[2], *objects[2];
};

struct alignment align_steps(struct timeline *const timelines[2], struct arena *arena);
