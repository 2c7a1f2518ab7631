/*
 * Observers measure facts. observe_name() answers the question `name` of facts/questions.h: it
 * executes the launch with something changed, and fills in a fact that starts out as not measured.
 *
 * An observer changes neither side, calls no other observer, draws no conclusion and writes no
 * sentence. It may read the facts that its rule has asked for before, with known_name(). It does
 * not watch the clock: once the time is up its executions fail, and the scheduler discards the
 * fact. What a fact points to must lie in the explanation's arena.
 */
#pragma once

#include "analysis/explain/observe/two_runs/divergence.h"

#define SUBJECT_ABOUT_RUN struct explainer
#define SUBJECT_ABOUT_LAUNCH const struct launch_analysis
#define SUBJECT_ABOUT_PAIR const struct launch_analysis
#define SUBJECT_ABOUT_TWO_RUNS const struct divergence

#define DECLARE_OBSERVER(NAME, name, about, cost) \
	void observe_##name(SUBJECT_##about *subject, struct name##_fact *fact);
QUESTIONS(DECLARE_OBSERVER)
#undef DECLARE_OBSERVER

/* Answers a question. `analysis` is that of PAIR_GIVEN, or NULL for a question about the run. */
struct fact *observe(struct explainer *explainer, const struct launch_analysis *analysis,
		     struct question question);
