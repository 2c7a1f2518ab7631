/*
 * Proposes patches for races and divergent barriers. Each is only a proposal, which must be tried.
 *
 * All work-items of a group must reach a barrier, so none may stand under a *varying* condition,
 * one that depends on a work-item's id. To *lift* such an `if` is to keep its condition in a
 * variable, and to let every statement but the barriers test that variable.
 */
#pragma once

#include "analysis/instrument/code.h"

struct racing_line {
	struct source_location location;
	/* What one work-item reads on this line, another writes on this line. */
	bool races_with_itself;
};

/* Where the barrier goes for a statement under a varying condition, from best to worst. */
enum barrier_placement {
	PLACE_BEFORE_CONDITION,
	PLACE_BY_LIFTING,
	/* Right if the condition happens to be the same for all work-items of a group. */
	PLACE_UNDER_CONDITION,
	PLACEMENTS,
};

struct barrier_step {
	const struct syntax_node *statement;
	/* The barrier goes between the reading and the storing of an assignment, not before it. */
	bool splits;
};

/* Barriers that together separate all the racing lines. Not all of them may be needed. */
struct barrier_plan {
	const struct code *code;
	enum barrier_placement placement;
	const bool *varying;
	struct barrier_step *steps;
	size_t count;
};

struct barrier_plan plan_barriers(const struct code *code, const struct racing_line *lines,
				  size_t count, enum barrier_placement placement,
				  struct arena *arena);

/* The following return the changed texts, or none if they cannot change this source. */

/* `fence` is the argument of the new barriers. */
struct program_texts add_barriers(const struct barrier_plan *plan, const bool *chosen,
				  const char *fence, struct arena *arena);
/* Lifts each varying `if` around a barrier, and puts off each varying return that precedes one. */
struct program_texts lift_barriers(const struct code *code, struct arena *arena);
/* Makes the updates on these lines atomic, such as `sum[i] += x`. */
struct program_texts make_updates_atomic(const struct code *code, const struct racing_line *lines,
					 size_t count, struct arena *arena);
