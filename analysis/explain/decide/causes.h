/*
 * The table of causes. decide() takes the rows in order, so a cause stands above those that it
 * subsumes. A row is
 *
 *	X(NAME, name, "text", blame, needs, subsumes, consequences)
 *
 * name          The rule is decide_name(), in name.c.
 * needs         What the facts must be about for the rule to apply; see enum cause_need.
 * subsumes      The later causes that need not be looked for once this one has changed a result.
 * consequences  The causes that may follow from this one, and are listed after it.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* clang-format off */
#define CAUSE_TABLE(X) \
	X(FAILED_CALL, failed_call, "failed-call", BLAME_PROGRAM, NEEDS_RUN, \
	  NO_CAUSE, ANY_CAUSE) \
	X(MISSING_SYNC, missing_sync, "missing-sync", BLAME_PROGRAM, NEEDS_RUN, \
	  NO_CAUSE, ANY_CAUSE) \
	X(HOST_INPUT, host_input, "host-input", BLAME_CHOICE, NEEDS_TWO_RUNS, \
	  ANY_CAUSE, NO_CAUSE) \
	X(HOST_CHOICE, host_choice, "host-choice", BLAME_CHOICE, NEEDS_TWO_RUNS, \
	  ANY_CAUSE, NO_CAUSE) \
	X(LAYOUT_MISMATCH, layout_mismatch, "layout-mismatch", BLAME_PROGRAM, NEEDS_LAUNCH, \
	  ANY_CAUSE, CAUSE(NON_FINITE) | CAUSE(UNINITIALIZED_MEMORY) | CAUSE(UNWRITTEN_OUTPUT)) \
	X(OUT_OF_BOUNDS, out_of_bounds, "out-of-bounds", BLAME_PROGRAM, NEEDS_LAUNCH, \
	  ~(CAUSE(DATA_RACE) | CAUSE(UNDEFINED_OPERATION) | WRONG_SIZES), \
	  CAUSE(NON_FINITE)) \
	X(DATA_RACE, data_race, "data-race", BLAME_PROGRAM, NEEDS_LAUNCH, \
	  ANY_CAUSE, CAUSE(NON_FINITE)) \
	X(UNINITIALIZED_MEMORY, uninitialized_memory, "uninitialized-memory", BLAME_PROGRAM, \
	  NEEDS_LAUNCH | NEEDS_RUN, ~WRONG_SIZES, CAUSE(NON_FINITE)) \
	X(UNDEFINED_OPERATION, undefined_operation, "undefined-operation", BLAME_PROGRAM, \
	  NEEDS_LAUNCH, ANY_CAUSE, CAUSE(OUT_OF_BOUNDS) | CAUSE(NON_FINITE)) \
	X(UNWRITTEN_OUTPUT, unwritten_output, "unwritten-output", BLAME_PROGRAM, \
	  NEEDS_DIFFERENCE | NEEDS_RUN, ~WRONG_SIZES, \
	  CAUSE(UNINITIALIZED_MEMORY) | CAUSE(NON_FINITE)) \
	X(EXECUTION_ORDER, execution_order, "execution-order", BLAME_FREEDOM, NEEDS_LAUNCH, \
	  ~(CAUSE(MISCOMPILE) | CAUSE(NON_FINITE)), NO_CAUSE) \
	X(STALE_BINARY, stale_binary, "stale-binary", BLAME_BUILD, NEEDS_LAUNCH, \
	  ANY_CAUSE, CAUSE(NON_FINITE)) \
	X(BUILD_FLAG, build_flag, "build-flag", BLAME_FREEDOM, NEEDS_DIFFERENCE, \
	  ~CAUSE(NON_FINITE), NO_CAUSE) \
	X(WORK_GROUP_SIZE, work_group_size, "work-group-size", BLAME_CHOICE, NEEDS_LAUNCH, \
	  ~CAUSE(NON_FINITE), SIZE_SYMPTOMS | CAUSE(NON_FINITE)) \
	X(SUB_GROUP_SIZE, sub_group_size, "sub-group-size", BLAME_CHOICE, NEEDS_LAUNCH, \
	  ANY_CAUSE, SIZE_SYMPTOMS | CAUSE(NON_FINITE)) \
	X(DEVICE_MACRO, device_macro, "device-macro", BLAME_CHOICE, NEEDS_DIFFERENCE, \
	  ~CAUSE(NON_FINITE), NO_CAUSE) \
	X(MISCOMPILE, miscompile, "miscompile", BLAME_BUILD, NEEDS_LAUNCH, \
	  ANY_CAUSE, CAUSE(NON_FINITE)) \
	X(NON_FINITE, non_finite, "non-finite", BLAME_PROGRAM, NEEDS_LAUNCH, \
	  ANY_CAUSE, NO_CAUSE) \
	X(DENORMALS, denormals, "denormals", BLAME_FREEDOM, NEEDS_DIFFERENCE, \
	  CAUSE(UNEXPLAINED), NO_CAUSE) \
	X(CONTRACTION, contraction, "contraction", BLAME_FREEDOM, NEEDS_DIFFERENCE, \
	  CAUSE(UNEXPLAINED), NO_CAUSE) \
	X(MATH_ACCURACY, math_accuracy, "math-accuracy", BLAME_FREEDOM, NEEDS_DIFFERENCE, \
	  CAUSE(UNEXPLAINED), NO_CAUSE) \
	X(UNEXPLAINED, unexplained, "unexplained", BLAME_UNKNOWN, NEEDS_DIFFERENCE, \
	  NO_CAUSE, NO_CAUSE)

#define AS_CAUSE(NAME, ...) CAUSE_##NAME,
enum cause {
	CAUSE_TABLE(AS_CAUSE)
	CAUSES
};
#undef AS_CAUSE
/* clang-format on */

/* Sets of causes are bit masks. */
#define CAUSE(NAME) cause_bit(CAUSE_##NAME)
#define cause_bit(cause) (UINT32_C(1) << (cause))
#define NO_CAUSE UINT32_C(0)
#define ANY_CAUSE UINT32_MAX
#define CAUSES_AFTER(NAME) causes_after(CAUSE_##NAME)
#define causes_after(cause) (ANY_CAUSE << ((cause) + 1))
/* Sizes that a kernel was not written for, and the faults that they lead to. */
#define WRONG_SIZES (CAUSE(WORK_GROUP_SIZE) | CAUSE(SUB_GROUP_SIZE))
#define SIZE_SYMPTOMS (CAUSE(OUT_OF_BOUNDS) | CAUSE(UNINITIALIZED_MEMORY) | CAUSE(UNWRITTEN_OUTPUT))

enum blame {
	/* A fault of the application or its kernel. */
	BLAME_PROGRAM,
	/* A fault of a compiler, or of a cache of its binaries. */
	BLAME_BUILD,
	/* The sides run other code, sizes or data. */
	BLAME_CHOICE,
	/* The sides make different use of a freedom, such as rounding. */
	BLAME_FREEDOM,
	BLAME_UNKNOWN,
};

/* A rule applies if any of its needs is met. */
enum cause_need {
	NEEDS_RUN = 1,
	NEEDS_LAUNCH = 2,
	/* A launch on which the sides differ, or the other side crashes. */
	NEEDS_DIFFERENCE = 4,
	/* A place at which two recorded runs start to differ. It meets no other need. */
	NEEDS_TWO_RUNS = 8,
};

struct decision;

struct cause_info {
	const char *name;
	void (*rule)(struct decision *decision);
	enum blame blame;
	unsigned needs;
	uint32_t subsumes, consequences;
};

extern const struct cause_info cause_infos[CAUSES];

#define DECLARE_RULE(NAME, name, ...) void decide_##name(struct decision *decision);
CAUSE_TABLE(DECLARE_RULE)
#undef DECLARE_RULE
