/*
 * Finds out by experiment why a capture's launches differ on another side, or from a second
 * capture's, and looks for faults in them whether or not they differ. Four folders share the work:
 *
 *   facts/      what can be asked about a launch or a run, and the answers as plain data (fact.h)
 *   observe/    measures a fact, by executing the launch with one thing changed (observe.h)
 *   decide/     a pure function from facts to graded findings, with a rule for each cause
 * (decide.h) schedule/   chooses the launches and divides the time (scheduler.c; two_runs.h for two
 * captures)
 *
 * The scheduler executes launches on the other side, and compares them with the recording, the
 * reference. For each kernel it picks a few launches, the worst differences first. For each of
 * those, examine_launch() asks the decision which fact it wants, has that observed, and decides
 * again. The run as a whole is examined in the same way. A remedy that makes the sides agree is
 * then tried on the kernel's other launches, and its patch on the capture's other builds. The
 * sentences are all in tools/explain/wording.
 *
 * Several kernels are examined at once on the runner's task pool. One task runs at a time, but
 * another may run during any execution, so shared state can change across analysis_execute(). The
 * module relies on the runner for executions, on analysis/instrument for rewritten kernels, on
 * analysis/order and analysis/diff, and on Oclgrind if that is installed.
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
	/* If set, the faults of the run are those of these commands, whatever the selection is. */
	const struct upstream *upstream;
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

	/* The explanations of what feeds the launches that differ from a file of --expect. */
	struct upstream_part *upstream_parts;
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
