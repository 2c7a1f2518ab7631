/* A launch under Oclgrind, whose reports are leads for experiments to confirm. */
#pragma once

#include "analysis/explain/id_remap.h"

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

struct oclgrind_entity {
	/* NULL and 0 if the report does not say. */
	const char *instruction, *file;
	uint64_t line;
	const char *group;
};

struct oclgrind_report {
	enum oclgrind_report_kind kind;
	/* Its first line, without an address. */
	const char *title;
	/* "global", "local", "private", "constant" or "". */
	const char *space;
	/* From the start of the allocation, if the report has an address. */
	int64_t offset;
	/* A race has two. */
	struct oclgrind_entity entities[2];
};

struct oclgrind_reports {
	struct oclgrind_report *items;
	size_t count;
};

/* Takes Oclgrind's log apart, in place. */
struct oclgrind_reports oclgrind_parse_log(char *log, struct arena *arena);

struct oclgrind_run {
	/* Why it did not run to its end, or NULL. It may have reports even so. */
	const char *reason;
	struct oclgrind_reports reports;
	const struct byte_source *outputs;
	uint64_t duration_ns;
	/* The launch, and the part of it that ran. */
	struct launch whole, part;
	const struct group_focus *focus;
	/* What was looked for, besides bad accesses. */
	bool checks_races, checks_uninit;
	bool is_optimised;
	/* Lines to go before the source in runs that repeat this one, or NULL. */
	const char *preamble;
};

/* The launch at home, as fully and with as many checks as time and Oclgrind allow. */
const struct oclgrind_run *analysis_oclgrind_run(struct launch_analysis *analysis);
/* A small part with the same checks. `focus` must last as long as the inquiry. */
struct oclgrind_run oclgrind_rerun_focused(struct launch_analysis *analysis,
					   const struct group_focus *focus);
/* The same part with the same checks once more, varied. It lasts as long as the inquiry. */
struct oclgrind_run oclgrind_rerun(struct launch_analysis *analysis,
				   const struct variation *variation);
/* Likewise without the checks, which is faster. `order` may be 0. */
struct oclgrind_run oclgrind_rerun_unchecked(struct launch_analysis *analysis,
					     const struct variation *variation,
					     enum remap_order order);

/* Likewise with the optimiser, and with more flags unless they are NULL. */
struct oclgrind_run oclgrind_rerun_optimised(struct launch_analysis *analysis, const char *flags);

static inline bool is_oclgrind(const struct launch_analysis *analysis, const struct setup *setup)
{
	const struct target *oclgrind_target = analysis->explainer->oclgrind_target;

	return oclgrind_target && setup->target && setup->target->index == oclgrind_target->index;
}

bool oclgrind_ran_all_groups(const struct oclgrind_run *oclgrind);
/* Whether it vouches for the launch: all of it ran with all checks, and nothing was reported. */
bool oclgrind_is_clean(const struct oclgrind_run *oclgrind);
/* The first report of a kind from `first` to `last`, or NULL. */
const struct oclgrind_report *oclgrind_find_report(const struct oclgrind_run *oclgrind,
						   enum oclgrind_report_kind first,
						   enum oclgrind_report_kind last);
/* The text that a site lies in, or NULL. */
const struct program_text *oclgrind_entity_text(const struct launch_analysis *analysis,
						const struct oclgrind_entity *entity);
struct source_location oclgrind_entity_location(struct launch_analysis *analysis,
						const struct oclgrind_entity *entity);
/* The site's work-group within the whole launch; false if the report does not say. */
bool oclgrind_entity_group(const struct oclgrind_run *oclgrind,
			   const struct oclgrind_entity *entity, uint64_t group[3]);
bool oclgrind_entity_is_atomic(const struct oclgrind_entity *entity);

/*
 * The first line that reads or writes an access, by choice between the offsets `from` and `to`.
 * Its number is 0 if that cannot be found.
 */
struct source_location oclgrind_locate_access(struct launch_analysis *analysis, uint64_t access,
					      enum oclgrind_report_kind kind, uint64_t from,
					      uint64_t to);
/* Likewise for an atomic operation. */
struct source_location oclgrind_locate_atomic(struct launch_analysis *analysis, uint64_t access);
