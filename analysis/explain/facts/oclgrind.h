/*
 * What Oclgrind, the OpenCL simulator, reports about a launch. A report is only a lead, which an
 * experiment must confirm. Oclgrind's known artefacts are already dealt with, and its text is gone.
 */
#pragma once

#include "analysis/explain/facts/remedy.h"

/* Kinds that are sought together are neighbours. */
enum oclgrind_report_kind {
	REPORT_BAD_READ,
	REPORT_BAD_WRITE,
	/* An index beyond an array that lies inside a larger object. */
	REPORT_BAD_INDEX,
	/* A write outside an image. The run that has this report left such writes out. */
	REPORT_STRAY_PIXEL,
	REPORT_READ_WRITE_RACE,
	/* Two work-items stored different values. */
	REPORT_WRITE_WRITE_RACE,
	/* Not all work-items of a group reached a barrier or copy, or the same one. */
	REPORT_DIVERGENCE,
	REPORT_UNAWAITED_COPY,
	/* A plain read races with an atomic exchange, as at the start of a loop that retries. */
	REPORT_READ_BEFORE_EXCHANGE,
	REPORT_UNINIT_STORED,
	/* An uninitialised value is an address, an index or a condition. */
	REPORT_UNINIT_DECIDES,
	REPORT_MISALIGNED,
	REPORT_READ_ONLY_WRITE,
	REPORT_INVALID_EVENT,
	/* Oclgrind gave up. */
	REPORT_FATAL,
	REPORT_KINDS,
};

enum oclgrind_space {
	REPORTED_NO_SPACE,
	REPORTED_GLOBAL,
	REPORTED_LOCAL,
	REPORTED_PRIVATE,
	REPORTED_CONSTANT,
	REPORTED_SPACES,
};

enum oclgrind_instruction {
	INSTRUCTION_OTHER,
	INSTRUCTION_LOAD,
	INSTRUCTION_STORE,
	/* Of one float or double, which has no padding, unused lanes or bits that get masked. */
	INSTRUCTION_FLOAT_STORE,
	INSTRUCTION_ATOMIC,
	/* An atomic exchange, with or without a comparison. */
	INSTRUCTION_EXCHANGE,
	INSTRUCTION_IMAGE_WRITE,
	INSTRUCTION_BARRIER,
	INSTRUCTIONS,
};

/* The work-item and instruction that a report is about. */
#define OCLGRIND_ENTITY_FIELDS \
	FIELD(enum oclgrind_instruction, instruction, .limit = INSTRUCTIONS) \
	/* Line 0 if the report does not say. */ \
	FIELD(struct source_location, location) \
	/* The ids within the whole launch. */ \
	FIELD(bool, has_group) \
	ARRAY_FIELD(uint64_t, group, 3) \
	ARRAY_FIELD(uint64_t, local_id, 3)

struct oclgrind_entity {
	OCLGRIND_ENTITY_FIELDS
};

#define OCLGRIND_REPORT_FIELDS \
	FIELD(enum oclgrind_report_kind, kind, .limit = REPORT_KINDS) \
	FIELD(enum oclgrind_space, space, .limit = REPORTED_SPACES) \
	/* If the report has an address: bytes from the start of the allocation, and how many. */ \
	FIELD(int64_t, offset) \
	FIELD(uint64_t, size) \
	/* Of a race: the work-item that reads, if one does, and then the one that writes. */ \
	ARRAY_FIELD(struct oclgrind_entity, entities, 2) \
	FIELD(bool, is_within_group) \
	/* Of a race within a group: how far apart the two work-items are at most. */ \
	FIELD(uint64_t, item_distance) \
	/* Of a divergence: how many work-items of how many arrived; 0 if not known. */ \
	FIELD(uint64_t, arrived) \
	FIELD(uint64_t, expected) \
	/* An uninitialised value that Oclgrind may have made up for an image or a copy. */ \
	FIELD(bool, may_be_artefact)

struct oclgrind_report {
	OCLGRIND_REPORT_FIELDS
};

/* One execution under Oclgrind. */
#define OCLGRIND_RESULT_FIELDS \
	/* In the order of their first occurrence, and only one for each kind and line. */ \
	LIST_FIELD(const struct oclgrind_report, reports, report_count) \
	FIELD(bool, has_finished) \
	FIELD(uint64_t, groups_run) \
	FIELD(uint64_t, groups) \
	/* The checks that were on. Bad accesses are always checked. */ \
	FIELD(bool, checks_races) \
	FIELD(bool, checks_uninit)

struct oclgrind_result {
	OCLGRIND_RESULT_FIELDS
};

/* Which work-groups run. All scopes but the first apply only if the first left something out. */
enum oclgrind_scope {
	/* The whole launch if it fits into the time, or else some groups from each end. */
	SCOPE_SAMPLE,
	/* The groups that crash, or write the value that differs or varies most. */
	SCOPE_SYMPTOM,
	/* The groups that write the value that changes most with the order of the work-items. */
	SCOPE_ORDER,
	/* The first groups, with buffers cut to a size for which races can be checked. */
	SCOPE_CUT_BUFFERS,
	SCOPES,
};

/* Does Oclgrind report anything? The variant is an enum oclgrind_scope. */
#define OCLGRIND_FIELDS \
	FIELD(struct oclgrind_result, result) \
	/* Oclgrind is not installed, or the kernel has no source. */ \
	FIELD(bool, is_unavailable)

struct oclgrind_fact {
	struct fact fact;
	OCLGRIND_FIELDS
};

#define OCLGRIND_QUESTIONS(X) X(OCLGRIND, oclgrind, ABOUT_LAUNCH, COST_SIMULATION)
#define OCLGRIND_STRUCTS(X) \
	X(OCLGRIND_ENTITY, oclgrind_entity) \
	X(OCLGRIND_REPORT, oclgrind_report) \
	X(OCLGRIND_RESULT, oclgrind_result)

/* The first report of a kind from `first` to `last`, or NULL. */
static inline const struct oclgrind_report *oclgrind_reported(const struct oclgrind_result *result,
							      enum oclgrind_report_kind first,
							      enum oclgrind_report_kind last)
{
	for (size_t i = 0; i < result->report_count; i++)
		if (result->reports[i].kind >= first && result->reports[i].kind <= last)
			return &result->reports[i];
	return NULL;
}

/* Whether all work-groups ran to their end. */
static inline bool oclgrind_is_whole(const struct oclgrind_result *result)
{
	return result->has_finished && result->groups_run == result->groups;
}

/* Whether the whole launch ran with all checks, and nothing was reported. */
static inline bool oclgrind_is_clean(const struct oclgrind_result *result)
{
	return oclgrind_is_whole(result) && result->checks_races && result->checks_uninit &&
	       !result->report_count;
}

static inline bool oclgrind_entity_is_atomic(const struct oclgrind_entity *entity)
{
	return entity->instruction == INSTRUCTION_ATOMIC ||
	       entity->instruction == INSTRUCTION_EXCHANGE;
}
