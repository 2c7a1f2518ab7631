/* The experiments, one to a file. */
#pragma once

#include "analysis/explain/inquiry.h"
#include "analysis/instrument/trace.h"

/* Puts the launch through all that apply. */
void inquiry_experiment(struct inquiry *inquiry);

/* Makes a file of --expect the reference, if that is what the other side differs from. */
void adopt_expectation(struct inquiry *inquiry);

/* These look for faults of the program, whether or not the sides differ. */
void try_repeating(struct inquiry *inquiry);
void try_image_writes(struct inquiry *inquiry);
void try_bounds(struct inquiry *inquiry);
void try_races(struct inquiry *inquiry);
void try_unset_variables(struct inquiry *inquiry);
/* The last four again, on the work-groups of a large launch in which it differs or crashes. */
void try_closer_look(struct inquiry *inquiry);
void try_execution_order(struct inquiry *inquiry);
/* Raises a doubt for undefined behaviour that has no cause of its own, such as misalignment. */
void note_other_reports(struct inquiry *inquiry);
void try_second_opinion(struct inquiry *inquiry);

/* These account for a difference. */
void try_stale_binary(struct inquiry *inquiry);
void try_flags(struct inquiry *inquiry);
void try_edited_source(struct inquiry *inquiry);
void try_work_group_size(struct inquiry *inquiry);
void try_device_macros(struct inquiry *inquiry);
void try_miscompile(struct inquiry *inquiry);
void try_arithmetic(struct inquiry *inquiry);
/* For sides that also differ by lawful rounding, once no remedy for that has helped. */
void try_miscompile_amid_rounding(struct inquiry *inquiry);
/* For a result that varies because only the optimised build reads stale local memory. */
void try_second_opinion_on_noise(struct inquiry *inquiry);
void try_higher_precision(struct inquiry *inquiry);
void give_up(struct inquiry *inquiry);
/* Adds to a finding what is known about the other side's crash. */
void describe_crash(struct inquiry *inquiry, struct finding *finding);
/* The trace's, unless its log may itself be what the compiler got wrong. */
const struct operation *credible_violation(const struct trace *trace);
/* Has the verdict say so if the trace has seen a result that the specification forbids. */
void report_violation(struct inquiry *inquiry);
/* Adds to the finding that accounts for the difference. */
void measure_in_double(struct inquiry *inquiry);

/* Has the experiments that start from Oclgrind's reports take up those of a closer look. */
void follow_reports(struct inquiry *inquiry);
/* Looks for undefined behaviour that only an optimiser makes visible, and raises a doubt. */
void try_undefined_behaviour(struct inquiry *inquiry, const struct party *suspect);
/* Words for the first two arguments that overlap, or NULL. */
const char *aliased_arguments(struct inquiry *inquiry);
/* Whether the result depends on what an earlier kernel left in local memory. */
enum stale_local {
	STALE_UNKNOWN,
	STALE_MATTERS,
	STALE_HARMLESS,
};

enum stale_local try_stale_local_memory(struct inquiry *inquiry, const struct setup *setup,
					const struct variation *variation);

/* These look at the run as a whole, and add their findings to the explanation. */
void try_command_order(struct study *study);
void try_unwritten_memory(struct study *study);
