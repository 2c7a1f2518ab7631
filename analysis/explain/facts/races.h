/*
 * Facts about races, barriers and the order of the work-items. Unless a question says otherwise,
 * its variant is the enum oclgrind_scope of the run whose reports it follows up.
 */
#pragma once

#include "analysis/explain/facts/oclgrind.h"

enum order_build {
	/* Without relaxing flags, under which a place in a vector loop can decide rounding. */
	ORDER_STRICT,
	ORDER_UNOPTIMISED,
};

/*
 * Does the result on the check side change if the work-items run in another order? The variant is
 * an enum order_build.
 */
#define DEVICE_ORDER_FIELDS \
	/* The sides differ grossly in something that stayed the same in each order. */ \
	FIELD(bool, misses_difference)

struct device_order_fact {
	struct fact fact;
	DEVICE_ORDER_FIELDS
};

/* Does Oclgrind's result change if the work-items run in another order? */
#define SIMULATED_ORDER_FIELDS \
	/* Why that could not be tried, or NULL. */ \
	FIELD(const char *, failure) \
	/* Every buffer holds the same bytes in both orders, if not in the same places. */ \
	FIELD(bool, only_moves_values) \
	/* If so: each racing read only decides on the store, as in `if (!*flag) *flag = 1;`. */ \
	FIELD(bool, reads_only_guard_stores)

struct simulated_order_fact {
	struct fact fact;
	SIMULATED_ORDER_FIELDS
};

/*
 * Is there an atomic operation to point to? The variant is the access in which to look first. The
 * line is guessed if no run saw the operation on a buffer.
 */
#define ATOMIC_LINE_FIELDS FIELD(bool, is_guessed)

struct atomic_line_fact {
	struct fact fact;
	ATOMIC_LINE_FIELDS
};

/*
 * Do the sides hold the same values in other places, while the kernel uses what an atomic counter
 * returns? `location` is the first such operation.
 */
#define PERMUTED_SIDES_FIELDS

struct permuted_sides_fact {
	struct fact fact;
};

/* Do all races go if every barrier fences the memory in which they are? */
#define FULL_FENCES_FIELDS \
	/* Oclgrind's run with such barriers. */ \
	FIELD(struct oclgrind_result, result) \
	/* Some barrier of the program is written barrier(0). */ \
	FIELD(bool, has_fenceless_barrier)

struct full_fences_fact {
	struct fact fact;
	FULL_FENCES_FIELDS
};

/* A patch under which Oclgrind reports no race and no divergence, and what it does on the sides. */
#define SYNC_PATCH_FIELDS \
	FIELD(struct remedy, remedy) \
	/* Whether it changes a side's result. Not measured if a side that differs cannot run. */ \
	FIELD(enum answer, has_effect, .limit = ANSWERS)

struct sync_patch {
	SYNC_PATCH_FIELDS
};

/* Added to the variant of fence_patch: turn calls of mem_fence() into barriers. */
#define FENCES_AS_BARRIERS 0x100

/* Do all races go if some barriers get another fence? `location` is the first of those. */
#define FENCE_PATCH_FIELDS \
	FIELD(struct sync_patch, patch) \
	FIELD(bool, had_no_fence) \
	/* No barrier of the patch can be left as it was. */ \
	FIELD(bool, is_minimal)

struct fence_patch_fact {
	struct fact fact;
	FENCE_PATCH_FIELDS
};

enum race_change {
	CHANGE_ADDS_BARRIERS,
	CHANGE_MAKES_ATOMIC,
	/* Barriers are taken out of the conditions under which they stood. */
	CHANGE_LIFTS_BARRIERS,
	RACE_CHANGES,
};

/* Can a patch remove all races and divergent barriers? */
#define RACE_PATCH_FIELDS \
	FIELD(struct sync_patch, patch) \
	FIELD(enum race_change, change, .limit = RACE_CHANGES) \
	/* How many barriers are added. */ \
	FIELD(uint64_t, barriers)

struct race_patch_fact {
	struct fact fact;
	RACE_PATCH_FIELDS
};

/* Do two arguments share memory? */
#define SHARED_ARGUMENTS_FIELDS ARRAY_FIELD(uint64_t, arguments, 2)

struct shared_arguments_fact {
	struct fact fact;
	SHARED_ARGUMENTS_FIELDS
};

/* Does the kernel's source start an asynchronous copy? `location` is the first. */
#define FIRST_COPY_FIELDS

struct first_copy_fact {
	struct fact fact;
};

/*
 * The forms of data-race. A finding first cites the oclgrind or full_fences fact that has its
 * report, and `item` is that report's index.
 */
enum race_form {
	RACE_PLAIN,
	/* Several work-items read, change and store one value. */
	RACE_LOST_UPDATE,
	/* Near neighbours exchange values through volatile memory, as if they ran in step. */
	RACE_LOCKSTEP,
	RACE_WRONG_FENCE,
	RACE_FENCE_AS_BARRIER,
	RACE_DIVERGENT_BARRIER,
	RACE_UNAWAITED_COPY,
	/* The order matters, but there is no report. */
	RACE_UNLOCATED,
};

/* The forms of execution-order. */
enum order_form {
	ORDER_CHANGES_VALUES,
	/* The sides differ only in the places of their values. */
	ORDER_MOVES_VALUES,
};

#define RACES_QUESTIONS(X) \
	X(DEVICE_ORDER, device_order, ABOUT_LAUNCH, COST_BUILDS) \
	X(SIMULATED_ORDER, simulated_order, ABOUT_LAUNCH, COST_SIMULATION) \
	X(ATOMIC_LINE, atomic_line, ABOUT_LAUNCH, COST_SIMULATION) \
	X(PERMUTED_SIDES, permuted_sides, ABOUT_PAIR, COST_READING) \
	X(FULL_FENCES, full_fences, ABOUT_LAUNCH, COST_SIMULATION) \
	X(FENCE_PATCH, fence_patch, ABOUT_LAUNCH, COST_SIMULATION) \
	X(RACE_PATCH, race_patch, ABOUT_LAUNCH, COST_OPTIONAL) \
	X(SHARED_ARGUMENTS, shared_arguments, ABOUT_LAUNCH, COST_READING) \
	X(FIRST_COPY, first_copy, ABOUT_LAUNCH, COST_READING)
#define RACES_STRUCTS(X) X(SYNC_PATCH, sync_patch)

/* The first race or divergence, or NULL. */
static inline const struct oclgrind_report *reported_disorder(const struct oclgrind_result *result)
{
	return oclgrind_reported(result, REPORT_READ_WRITE_RACE, REPORT_DIVERGENCE);
}

static inline bool report_is_race(const struct oclgrind_report *report)
{
	return report->kind == REPORT_READ_WRITE_RACE || report->kind == REPORT_WRITE_WRITE_RACE;
}
