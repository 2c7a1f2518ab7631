/*
 * Executes a launch under Oclgrind, the OpenCL simulator that checks for bad accesses, races and
 * uninitialised values. Oclgrind is slow, so of a large launch only some work-groups run.
 *
 *   oclgrind          chooses the work-groups and checks that fit into the time, and reruns them
 *   oclgrind_execute  one execution
 *   oclgrind_log      turns Oclgrind's text into typed reports; no other file knows that text
 *   oclgrind_focus    finds the work-groups that show a symptom on a real device
 *   oclgrind_facts    the cached runs, and the facts about them
 *   oclgrind_locate   finds the lines that access a buffer
 */
#pragma once

#include "analysis/explain/observe/id_remap.h"

struct oclgrind_reports {
	struct oclgrind_report *items;
	size_t count;
};

/* A run lives as long as the analysis. */
struct oclgrind_run {
	/* Why the execution did not finish, or NULL. There may be reports even so. */
	const char *reason;
	/* Every report, repeats included. Their locations live as long as the explanation. */
	struct oclgrind_reports reports;
	const struct byte_source *outputs;
	uint64_t duration_ns;
	/* The launch, and the part of it that ran. */
	struct launch whole, part;
	const struct group_focus *focus;
	/* The checks that were on. Bad accesses are always checked. */
	bool checks_races, checks_uninit;
	bool is_optimised;
	/* Writes outside an image are left out. */
	bool guards_images;
	/* Oclgrind reached its limit of reports, and left the later ones out. */
	bool is_log_full;
};

/* The run of SCOPE_SAMPLE, of the check side's program. Executed on first use. */
const struct oclgrind_run *analysis_oclgrind_run(const struct launch_analysis *analysis);
/* The run whose reports a question follows up: its variant's low byte is a scope that applies. */
const struct oclgrind_run *oclgrind_run_behind(const struct launch_analysis *analysis,
					       const struct fact *fact);
/* The run as facts hold it. */
struct oclgrind_result oclgrind_result_of(const struct launch_analysis *analysis,
					  const struct oclgrind_run *oclgrind);

/* Reruns the work-groups of `base`. `variation` may be NULL, and `order` may be 0. */
struct oclgrind_run oclgrind_repeat(const struct launch_analysis *analysis,
				    struct oclgrind_run base, const struct variation *variation,
				    enum remap_order order);
/* The same, without the checks for races and uninitialised values, for speed. */
struct oclgrind_run oclgrind_repeat_unchecked(const struct launch_analysis *analysis,
					      struct oclgrind_run base,
					      const struct variation *variation,
					      enum remap_order order);
/* These three rerun the sample. */
struct oclgrind_run oclgrind_rerun(const struct launch_analysis *analysis,
				   const struct variation *variation);
struct oclgrind_run oclgrind_rerun_unchecked(const struct launch_analysis *analysis,
					     const struct variation *variation,
					     enum remap_order order);
/* Unchecked, with the optimiser, and with more flags unless those are NULL. */
struct oclgrind_run oclgrind_rerun_optimised(const struct launch_analysis *analysis,
					     const char *flags);

/* A test of whether some work-groups, chosen by the variation `window`, show a symptom. */
struct symptom {
	bool (*shows)(const struct launch_analysis *analysis, const void *context,
		      struct variation window);
	const void *context;
};

/*
 * Runs the first and the last work-group with the symptom, and their neighbours. NULL if the sample
 * was the whole launch or failed, or if no single group shows the symptom.
 */
const struct oclgrind_run *oclgrind_focus_on(const struct launch_analysis *analysis,
					     struct symptom symptom);

static inline bool is_oclgrind(const struct launch_analysis *analysis, const struct setup *setup)
{
	const struct target *oclgrind_target = analysis->explainer->oclgrind_target;

	return oclgrind_target && setup->target && setup->target->index == oclgrind_target->index;
}

bool oclgrind_ran_all_groups(const struct oclgrind_run *oclgrind);
/* The first report of a kind from `first` to `last`, or NULL. */
const struct oclgrind_report *oclgrind_find_report(const struct oclgrind_run *oclgrind,
						   enum oclgrind_report_kind first,
						   enum oclgrind_report_kind last);

/*
 * The first line that reads (REPORT_BAD_READ) or writes (REPORT_BAD_WRITE) an access, preferably
 * between the offsets `from` and `to`. Line 0 if none is found.
 */
struct source_location oclgrind_locate_access(const struct launch_analysis *analysis,
					      uint64_t access, enum oclgrind_report_kind kind,
					      uint64_t from, uint64_t to);
/* The first line with an atomic operation on an access. */
struct source_location oclgrind_locate_atomic(const struct launch_analysis *analysis,
					      uint64_t access);
