/*
 * Executes a launch under Oclgrind, the OpenCL simulator that checks for bad accesses, races and
 * uninitialised values. Its reports are only leads, which experiments must confirm. Oclgrind is
 * slow, so of a large launch only some work-groups run.
 */
#pragma once

#include "analysis/explain/observe/id_remap.h"

enum oclgrind_report_kind {
	REPORT_BAD_READ,
	REPORT_BAD_WRITE,
	/* An index beyond an array that lies inside a larger object. */
	REPORT_BAD_INDEX,
	REPORT_READ_WRITE_RACE,
	/* Two work-items stored different values. */
	REPORT_WRITE_WRITE_RACE,
	/* Not all work-items of a group reached a barrier, or the same one. */
	REPORT_DIVERGENCE,
	REPORT_UNINIT_STORED,
	REPORT_UNINIT_DECIDES,
	/* Any other undefined behaviour. */
	REPORT_OTHER,
	/* Oclgrind gave up. */
	REPORT_FATAL,
};

/* The work-item and instruction that a report is about. */
struct oclgrind_entity {
	/* NULL and 0 if the report does not say. */
	const char *instruction, *file;
	uint64_t line;
	const char *group;
};

struct oclgrind_report {
	enum oclgrind_report_kind kind;
	/* The report's first line, without the address. */
	const char *title;
	/* "global", "local", "private", "constant" or "". */
	const char *space;
	/* The offset from the start of the allocation, if the report has an address. */
	int64_t offset;
	/* Only a race has a second entity. */
	struct oclgrind_entity entities[2];
};

struct oclgrind_reports {
	struct oclgrind_report *items;
	size_t count;
};

/* Parses Oclgrind's log in place; the reports point into it. */
struct oclgrind_reports oclgrind_parse_log(char *log, struct arena *arena);

struct oclgrind_run {
	/* Why the execution did not finish, or NULL. There may be reports even so. */
	const char *reason;
	struct oclgrind_reports reports;
	const struct byte_source *outputs;
	uint64_t duration_ns;
	/* The launch, and the part of it that ran. */
	struct launch whole, part;
	const struct group_focus *focus;
	/* The checks that were on. Bad accesses are always checked. */
	bool checks_races, checks_uninit;
	bool is_optimised;
	/* Lines to put before the source in every rerun, or NULL. */
	const char *preamble;
};

/*
 * The check side's program under Oclgrind, with as many work-groups and checks as time and Oclgrind
 * allow. Executed on first use.
 */
const struct oclgrind_run *analysis_oclgrind_run(const struct launch_analysis *analysis);
/* Reruns a few work-groups around `focus`, which must live as long as the analysis. */
struct oclgrind_run oclgrind_rerun_focused(const struct launch_analysis *analysis,
					   const struct group_focus *focus);
/* Reruns the same work-groups with a variation. The result lives as long as the analysis. */
struct oclgrind_run oclgrind_rerun(const struct launch_analysis *analysis,
				   const struct variation *variation);
/* Reruns without the checks for races and uninitialised values, for speed. `order` may be 0. */
struct oclgrind_run oclgrind_rerun_unchecked(const struct launch_analysis *analysis,
					     const struct variation *variation,
					     enum remap_order order);

/* Reruns without those checks, with the optimiser, and with more flags unless those are NULL. */
struct oclgrind_run oclgrind_rerun_optimised(const struct launch_analysis *analysis,
					     const char *flags);

static inline bool is_oclgrind(const struct launch_analysis *analysis, const struct setup *setup)
{
	const struct target *oclgrind_target = analysis->explainer->oclgrind_target;

	return oclgrind_target && setup->target && setup->target->index == oclgrind_target->index;
}

bool oclgrind_ran_all_groups(const struct oclgrind_run *oclgrind);
/* Whether the whole launch ran with all checks, and nothing was reported. */
bool oclgrind_is_clean(const struct oclgrind_run *oclgrind);
/* The first report of a kind from `first` to `last`, or NULL. */
const struct oclgrind_report *oclgrind_find_report(const struct oclgrind_run *oclgrind,
						   enum oclgrind_report_kind first,
						   enum oclgrind_report_kind last);
/* The program text that an entity lies in, or NULL. */
const struct program_text *oclgrind_entity_text(const struct launch_analysis *analysis,
						const struct oclgrind_entity *entity);
struct source_location oclgrind_entity_location(const struct launch_analysis *analysis,
						const struct oclgrind_entity *entity);
/* The entity's work-group within the whole launch. Returns false if the report does not say. */
bool oclgrind_entity_group(const struct oclgrind_run *oclgrind,
			   const struct oclgrind_entity *entity, uint64_t group[3]);
bool oclgrind_entity_is_atomic(const struct oclgrind_entity *entity);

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
