/* The experiments, one to a file. */
#pragma once

#include "analysis/explain/launch_analysis.h"
#include "analysis/instrument/trace/trace.h"

/* Puts the launch through all that apply. */
void run_experiments(struct launch_analysis *analysis);

/* Makes a file of --expect the reference, if that is what the other side differs from. */
void use_expected_file(struct launch_analysis *analysis);

/* These look for faults of the program, whether or not the sides differ. */
void try_repeating(struct launch_analysis *analysis);
void try_image_writes(struct launch_analysis *analysis);
void try_bounds(struct launch_analysis *analysis);
void try_races(struct launch_analysis *analysis);
void try_uninit_variables(struct launch_analysis *analysis);
/* The last four again, on the work-groups of a large launch in which it differs or crashes. */
void try_focused_run(struct launch_analysis *analysis);
void try_execution_order(struct launch_analysis *analysis);
/* Raises a doubt for undefined behaviour that has no cause of its own, such as misalignment. */
void note_other_reports(struct launch_analysis *analysis);
void try_unoptimised_build(struct launch_analysis *analysis);

/* These account for a difference. */
void try_stale_binary(struct launch_analysis *analysis);
void try_flags(struct launch_analysis *analysis);
void try_edited_source(struct launch_analysis *analysis);
void try_work_group_size(struct launch_analysis *analysis);
void try_device_macros(struct launch_analysis *analysis);
void try_miscompile(struct launch_analysis *analysis);
void try_arithmetic(struct launch_analysis *analysis);
/* For sides that also differ by lawful rounding, once no remedy for that has helped. */
void try_miscompile_after_rounding(struct launch_analysis *analysis);
/* For a result that varies because only the optimised build reads stale local memory. */
void try_unoptimised_build_on_noise(struct launch_analysis *analysis);
void try_higher_precision(struct launch_analysis *analysis);
void report_unexplained(struct launch_analysis *analysis);
/* Adds to a finding what is known about the other side's crash. */
void describe_crash(struct launch_analysis *analysis, struct finding *finding);
/* The trace's, unless its log may itself be what the compiler got wrong. */
const struct traced_operation *reliable_violation(const struct trace *trace);
/* Has the verdict say so if the trace has seen a result that the specification forbids. */
void report_violation(struct launch_analysis *analysis);
/* Adds to the finding that accounts for the difference. */
void measure_in_double(struct launch_analysis *analysis);

/* Has the experiments that start from Oclgrind's reports take up those of a closer look. */
void recheck_oclgrind_reports(struct launch_analysis *analysis);
/* Looks for undefined behaviour that only an optimiser makes visible, and raises a doubt. */
void try_undefined_behaviour(struct launch_analysis *analysis, const struct side_result *suspect);
/* Words for the first two arguments that overlap, or NULL. */
const char *aliased_arguments(struct launch_analysis *analysis);
/* Whether the result depends on what an earlier kernel left in local memory. */
enum stale_local {
	STALE_UNKNOWN,
	STALE_MATTERS,
	STALE_HARMLESS,
};

enum stale_local try_stale_local_memory(struct launch_analysis *analysis, const struct setup *setup,
					const struct variation *variation);

/* These look at the run as a whole, and add their findings to the explanation. */
void try_command_order(struct explainer *explainer);
void try_uninit_buffers(struct explainer *explainer);
