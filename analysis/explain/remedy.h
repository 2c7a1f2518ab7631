/* Changes that are tried on both sides, and the search for the least that makes them agree. */
#pragma once

#include "analysis/explain/inquiry.h"

struct trial {
	enum nearness nearness;
	/* Why a side could not be run, or NULL. */
	const char *failure;
	/* What is left, as difference_size() measures it. */
	double residue;
	/* Whether it changed each side's result. */
	bool has_effect[PARTIES];
	struct cure cure;
};

/*
 * Varies both sides, or the other alone if the reference cannot be run. What the variation points
 * to must last as long as the explanation if the trial is to be adopted.
 */
struct trial remedy_try(struct inquiry *inquiry, const struct variation *variation);
/* A setup without a target keeps that side's outputs as they are. */
struct trial remedy_try_cure(struct inquiry *inquiry, const struct cure *cure);
/* Makes a trial that succeeded the finding's remedy. `action` is a sentence without its stop. */
void remedy_adopt(struct inquiry *inquiry, struct finding *finding, const struct trial *trial,
		  const char *action);
/* "build with A in place of B". Either may be NULL, but not both. */
const char *rebuilding_text(struct inquiry *inquiry, const char *with, const char *without);
/* Times the kernel in one setup, and varied in another. */
void remedy_time(struct inquiry *inquiry, struct remedy *remedy, const struct setup *before,
		 const struct setup *after, const struct variation *variation);

/*
 * `chosen` marks a set that passes the test. Leaves a subset that does, and from which no single
 * member can go. The last test that passed was of that subset, unless nothing could go.
 */
void subset_minimise(bool *chosen, size_t count, bool (*passes)(void *context, const bool *chosen),
		     void *context);
