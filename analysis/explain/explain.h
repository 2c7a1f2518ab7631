/*
 * Finds out by experiment why a capture's launches differ on another side, and looks for faults in
 * them whether or not they differ.
 *
 * The scheduler divides the time budget. It executes launches on the other side and compares them
 * with the recording, the reference. For each kernel it then picks a few launches, those that
 * differ first, and opens a struct launch_analysis for each. run_experiments() takes that launch
 * through a fixed list of experiments. An experiment executes the launch again with one thing
 * changed, and may add a finding, rule a cause out, or note that it could not be made. Two checks
 * look at the whole run instead: the order of commands, and uninitialised buffers.
 *
 * There is no separate step that decides. Each experiment observes, concludes and words its own
 * evidence, and the first finding that accounts for the difference sets `is_explained`, which turns
 * most later experiments off. The order of the list is therefore part of the logic, and so is the
 * order of enum cause. Some experiments also call others, replace a side, or edit an earlier
 * finding. A change that makes the sides agree, a fix, becomes the finding's remedy; a later launch
 * that the same fix mends is counted under that finding without experiments.
 *
 * Several kernels are analysed at once on the runner's task pool. One task runs at a time, but
 * another may run during any execution, so shared state can change across analysis_execute(). The
 * module relies on the runner for executions, on analysis/instrument for traces, on analysis/order,
 * and on Oclgrind if that is installed.
 *
 *   explainer         state shared by all analyses: the runner, devices, sides and deadline
 *   scheduler         the phases, and their shares of the time budget
 *   launch_sampler    the order in which launches are compared
 *   bulk_compare      replays the launches that sampling leaves
 *   input_restorer    regenerates a light capture's inputs
 *   printf_check      compares what a launch prints
 *   kernel_state      counts one kernel's launches, and picks those to analyse
 *   kernel_examine.c  analyses the picked launches, and reports the kernel's findings
 *   launch_analysis   one launch: its sides, executing it, and comparing results
 *   evidence.c        how an experiment adds findings, evidence and notes
 *   finding           causes and findings, and their merging and ranking
 *   fix               tries a change, and turns it into a remedy
 *   patch_review      tries a remedy's patch on the capture's other builds
 *   instrumented_pair      the parsed source, trace and rounding test of a difference, on demand
 *   source_search     finds lines in the source, and makes patches
 *   oclgrind          executes under Oclgrind; oclgrind_log.c parses its reports, and
 *                     oclgrind_locate.c maps them to the source
 *   ndrange           counts of work-items and work-groups
 *   id_remap          reverses work-item ids, or runs only some work-groups
 *   reorder           tests whether the order of work-items matters
 *   flag_modifier     which tool changed a recorded flag
 *   subset            minimises a set of changes
 *   string_set        lists of evidence, flags and names
 *   experiments/      the experiments; experiments.h lists them
 */
#pragma once

#include "analysis/diff/diff.h"
#include "analysis/explain/decide/finding.h"
#include "lib/base/selection.h"
#include "lib/util/notes.h"
#include "replay/runner/side.h"

/* Everything that the settings point to must outlive the explanation. */
struct explain_settings {
	const struct side *side;
	const struct selection *selection;
	const struct compare_options *compare_options;
	uint64_t budget_ns;
	/* Called with the current activity, and how far it has got. */
	void (*progress)(const char *activity, uint64_t done, uint64_t total);
	/* The targets, if they have been loaded already; else NULL. */
	const struct catalog *catalog;
	/* As in struct sides_fact. */
	bool seeks_only_faults;
};

/* What was done with the selected launches of one kernel. */
struct coverage {
	const char *kernel;
	uint64_t launches;
	/* Launches executed on the other side; and those that differed or crashed there. */
	uint64_t compared, differing;
	/*
	 * Launches that went through the experiments; and those that ran under Oclgrind, in whole
	 * or in part.
	 */
	uint64_t examined, simulated;
	/* Launches that could not be compared; and those for which no time was left. */
	uint64_t skipped, unreached;
};

/* One of two runs that are explained against each other. */
struct explained_run {
	struct reader *reader;
	/* NULL if the run has no launch. */
	const struct device *device;
	bool is_device_here;
	/* The explanations of this capture alone that were merged. They hold their own notes. */
	const struct explanation **parts;
	size_t part_count;
};

struct explanation {
	struct findings findings;
	/* One for each kernel of each distinct program, and their sum. */
	struct coverage *kernels, total;
	size_t kernel_count;
	/* The devices of the first launch. */
	const struct device *recorded, *other;
	bool has_recorded_device;
	/*
	 * Observations that are not findings; and checks that could not be made, which may hide a
	 * fault.
	 */
	struct notes notes, gaps;
	/* More of each, as the facts that the decisions named. */
	struct fact_list doubts, unchecked;
	/* The facts of the run, and of each launch that was examined. */
	const struct facts **fact_sets;
	size_t fact_set_count;
	bool is_out_of_time;

	/* Only for two runs. The coverage then counts the launches of A. */
	struct explained_run runs[RUNS];
	uint64_t differing_reads;
	/* Something was not compared or examined that the coverage does not count. */
	bool has_uncompared;

	/* One of the two is NULL. */
	struct two_runs *two_runs;
	struct explainer *explainer;
	struct arena arena;
};

/* explanation_free() must follow in any case, and precede reader_close(). */
int explain(struct reader *reader, const struct explain_settings *settings,
	    struct explanation *explanation, struct error *err);
/*
 * The same for the captures of two runs, which the explanation keeps open. Of the side, only the
 * time limit and the device count, which stands in for those of the runs that are absent.
 */
int explain_two_runs(char *const paths[RUNS], const struct explain_settings *settings,
		     struct diff_settings diff_settings, struct explanation *explanation,
		     struct error *err);
/* The first step of explain(): opens the explainer, but compares nothing. */
int explanation_open(struct reader *reader, const struct explain_settings *settings,
		     struct explanation *explanation, struct error *err);
void explanation_free(struct explanation *explanation);
/* Whether every selected launch was compared, and every kernel examined. */
bool explanation_is_complete(const struct explanation *explanation);
