/*
 * The experiments. experiments.c runs them in order, and each has a file of its own:
 *
 *   expected_file.c        makes a file of --expect the reference
 *   noise.c                whether each side repeats its own result
 *   image_writes.c         writes outside an image
 *   out_of_bounds.c        accesses outside a buffer or an array
 *   races.c                data races and divergent barriers
 *   uninit_variables*.c    private and local memory that is read before it is written
 *   focused_run.c          points Oclgrind at the work-groups that show a symptom
 *   execution_order.c      results that depend on the order of work-items
 *   undefined_behaviour.c  other undefined behaviour, which clears a compiler
 *   stale_binary.c         a cached binary that differs from its source
 *   build_flags.c          flags in which the sides differ
 *   edited_source.c        a source in which the sides differ
 *   work_group.c           the work-group size
 *   device_macros.c        predefined macros
 *   miscompile.c           a vote among compilers
 *   arithmetic*.c          rounding, through the controls of fp_control.h
 *   unoptimised_build.c    miscompilation when there is only one compiler
 *   in_double.c            the launch computed in double
 *   unexplained.c          what is known when no cause is found, with crash.c
 *   spec_violation.c       results that the specification forbids
 *   command_order.c        over the whole run: unordered commands
 *   uninit_buffers*.c      over the whole run: buffers that are read before they are written
 */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"
#include "analysis/instrument/trace/trace.h"

/* Takes the launch through every experiment that applies. */
void run_experiments(const struct launch_analysis *analysis);

/* Makes a file of --expect the reference, if that is what the other side differs from. */
void use_expected_file(const struct launch_analysis *analysis);

/* These look for faults of the program, whether or not the sides differ. */
void try_repeating(const struct launch_analysis *analysis);
void try_image_writes(const struct launch_analysis *analysis);
void try_bounds(const struct launch_analysis *analysis);
void try_races(const struct launch_analysis *analysis);
void try_uninit_variables(const struct launch_analysis *analysis);
/* Repeats the previous four on the work-groups of a large launch that differ or crash. */
void try_focused_run(const struct launch_analysis *analysis);
void try_execution_order(const struct launch_analysis *analysis);
/*
 * Notes Oclgrind's reports that have no cause of their own, such as misalignment, as possible
 * undefined behaviour.
 */
void note_other_reports(const struct launch_analysis *analysis);
void try_unoptimised_build(const struct launch_analysis *analysis);

/* These account for a difference. */
void try_stale_binary(const struct launch_analysis *analysis);
void try_flags(const struct launch_analysis *analysis);
void try_edited_source(const struct launch_analysis *analysis);
void try_work_group_size(const struct launch_analysis *analysis);
void try_device_macros(const struct launch_analysis *analysis);
void try_miscompile(const struct launch_analysis *analysis);
void try_arithmetic(const struct launch_analysis *analysis);
/* For sides that first differ by permitted rounding, after no fix for rounding has helped. */
void try_miscompile_after_rounding(const struct launch_analysis *analysis);
/* For a result that varies because only the optimised build reads stale local memory. */
void try_unoptimised_build_on_noise(const struct launch_analysis *analysis);
void try_higher_precision(const struct launch_analysis *analysis);
void report_unexplained(const struct launch_analysis *analysis);
/* Adds to a finding what is known about the other side's crash. */
void describe_crash(const struct launch_analysis *analysis, struct finding *finding);
/* The trace's violation of the specification; NULL if the log itself may have been miscompiled. */
const struct traced_operation *reliable_violation(const struct trace *trace);
/*
 * If the trace shows a result that the specification forbids, rewrites a finding's summary to say
 * so.
 */
void report_violation(const struct launch_analysis *analysis);
/* Adds each side's distance from the result in double to the difference's finding. */
void measure_in_double(const struct launch_analysis *analysis);

/*
 * Repeats the experiments that start from Oclgrind's reports, after a focused run has found new
 * ones.
 */
void recheck_oclgrind_reports(const struct launch_analysis *analysis);
/* Looks for undefined behaviour that only an optimiser exposes, and sets `possible_ub`. */
void try_undefined_behaviour(const struct launch_analysis *analysis,
			     const struct side_result *suspect);
/* Describes the first two arguments that overlap in memory, or returns NULL. */
const char *aliased_arguments(const struct launch_analysis *analysis);
/* Whether the result depends on what an earlier kernel left in local memory. */
enum stale_local {
	STALE_UNKNOWN,
	STALE_MATTERS,
	STALE_HARMLESS,
};

enum stale_local try_stale_local_memory(const struct launch_analysis *analysis,
					const struct setup *setup,
					const struct variation *variation);

/* These look at the run as a whole, and add their findings to the explanation. */
void try_command_order(struct explainer *explainer);
void try_uninit_buffers(struct explainer *explainer);
