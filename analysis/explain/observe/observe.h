/*
 * Observers measure facts. observe_name() answers the question `name` of facts/questions.h: it
 * executes the launch with something changed, and fills in a fact that starts out as not measured.
 *
 * An observer changes neither side, calls no other observer, draws no conclusion and writes no
 * sentence. It may read the facts that its rule has asked for before, with known_name(). It does
 * not watch the clock: once the time is up its executions fail, and the scheduler discards the
 * fact. What a fact points to must lie in the explanation's arena.
 *
 * This folder has what observers share, and the observers that every topic needs:
 *
 *   explainer           the runner, the devices, the user's sides and the deadline
 *   launch_analysis     one launch on a pair of sides; sides.c and stand_in settle those
 *   input_restorer      regenerates a light capture's inputs
 *   fix                 tries a change, and describes it as a remedy
 *   kernel_use          the parsed kernel, and what it uses
 *   instrumented_pair   the trace and the other instruments for one difference
 *   source_search       finds lines, and makes patches
 *   ndrange, id_remap   counts work-groups; reverses ids, or runs only some work-groups
 *   relaxing_flags      the flags that let a compiler change results
 *   subset              minimises a set of changes
 *   repeatability.c     whether each side repeats its own result
 *   wrong_elements.c    which elements differ, and how
 *
 * The other observers are in folders by topic:
 *
 *   bounds/       stray accesses, and the layout of elements
 *   builds/       flags, macros, binaries, other compilers and workarounds
 *   groups/       the sizes of work-groups and sub-groups
 *   host/         failed calls and unordered commands
 *   oclgrind/     runs under Oclgrind, and its reports as typed data
 *   operations/   undefined operations, NaNs and infinities
 *   races/        other orders of the work-items, and patches for races
 *   rounding/     the freedoms of floating-point arithmetic
 *   two_runs/     what the host did otherwise in a second capture
 *   uninit/       uninitialised variables and buffers, and unwritten results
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
