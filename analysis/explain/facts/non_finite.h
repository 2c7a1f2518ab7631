/* Facts about NaNs and infinities that a launch makes. */
#pragma once

#include "analysis/explain/facts/remedy.h"
#include "analysis/instrument/nonfinite/first_operation.h"

/* The last command that wrote what a parameter points to. */
#define OPERAND_ORIGIN_FIELDS \
	FIELD(const char *, parameter) \
	/* 0 if no recorded command did. */ \
	FIELD(uint64_t, command) \
	/* NULL if the host wrote there. */ \
	FIELD(const char *, kernel) \
	FIELD(uint64_t, launch)

struct operand_origin {
	OPERAND_ORIGIN_FIELDS
};

/*
 * Does the launch add NaNs or infinities to its outputs that matter? They do if they may be the
 * first of the run to reach the host, or if one side has more than the other.
 */
#define NON_FINITE_OUTPUT_FIELDS \
	FIELD(uint64_t, nans) \
	FIELD(uint64_t, infinities) \
	FIELD(const char *, argument) \
	/* All of them are in the last lanes of 4-vectors. */ \
	FIELD(bool, is_in_fourth_lanes) \
	/* The counts are the recording's, and not the other side's. */ \
	FIELD(bool, is_recorded) \
	/* One side has such a value where the other has none. */ \
	FIELD(bool, is_one_sided) \
	/* The next three are as in struct non_finite_source. */ \
	FIELD(bool, reaches_host) \
	FIELD(bool, is_certain) \
	FIELD(uint64_t, read) \
	/* As in struct blow_up, for one that starts no later; a NULL argument if there is none. \
	 */ \
	FIELD(const char *, growing_argument) \
	FIELD(const char *, growing_kernel) \
	FIELD(uint64_t, growth_start) \
	FIELD(double, usual_peak) \
	FIELD(double, top_peak)

struct non_finite_output_fact {
	struct fact fact;
	NON_FINITE_OUTPUT_FIELDS
};

/* Does an operation of the kernel make those values? If that is not measured, the line is a guess.
 */
#define NON_FINITE_OPERATION_FIELDS \
	/* Where the launch was executed for the search. */ \
	FIELD(const char *, device) \
	/* That is the device whose result had the values. */ \
	FIELD(bool, is_own_device) \
	/* The launch made such values again there. */ \
	FIELD(bool, is_reproduced) \
	FIELD(enum made_kind, kind, .limit = MADE_KINDS) \
	/* Only the side that was executed has a result. */ \
	OPTIONAL_FIELD(const struct traced_operation, operation) \
	LIST_FIELD(struct operand_origin, origins, origin_count) \
	LOCAL_FIELD(const struct code *, code) \
	LOCAL_FIELD(const struct non_finite_operation *, found)

struct non_finite_operation_fact {
	struct fact fact;
	NON_FINITE_OPERATION_FIELDS
};

static inline bool is_end_of_blow_up(const struct non_finite_output_fact *output,
				     const struct non_finite_operation_fact *operation)
{
	return output->growing_argument && operation->kind == MADE_INFINITY;
}

/* Are the values gone without the flags that relax arithmetic? */
#define STRICT_ARITHMETIC_FIELDS \
	FIELD(struct string_set, flags) \
	FIELD(struct remedy, remedy)

struct strict_arithmetic_fact {
	struct fact fact;
	STRICT_ARITHMETIC_FIELDS
};

/* Are they gone once that operation has a guard? */
#define GUARDED_OPERATION_FIELDS \
	FIELD(enum guard_kind, kind, .limit = GUARD_KINDS) \
	/* How many the launch still adds, which may be markers. */ \
	FIELD(uint64_t, remaining) \
	FIELD(struct remedy, remedy)

struct guarded_operation_fact {
	struct fact fact;
	GUARDED_OPERATION_FIELDS
};

#define NON_FINITE_QUESTIONS(X) \
	X(NON_FINITE_OUTPUT, non_finite_output, ABOUT_PAIR, COST_READING) \
	X(NON_FINITE_OPERATION, non_finite_operation, ABOUT_PAIR, COST_BUILDS) \
	X(STRICT_ARITHMETIC, strict_arithmetic, ABOUT_PAIR, COST_BUILDS) \
	X(GUARDED_OPERATION, guarded_operation, ABOUT_PAIR, COST_BUILDS)
#define NON_FINITE_STRUCTS(X) X(OPERAND_ORIGIN, operand_origin)
