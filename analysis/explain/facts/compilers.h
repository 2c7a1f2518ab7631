/*
 * Facts that speak for or against a compiler, and those that describe a crash or a difference whose
 * cause is unknown.
 *
 * Atomics may hand out places in any order. So in a kernel that has them, two results *match* also
 * if their buffers hold the same values in other places.
 */
#pragma once

#include "analysis/explain/facts/remedy.h"

/* Does Oclgrind, which runs without the optimiser, give another result than the reference? */
#define SIMULATED_RESULT_FIELDS

struct simulated_result_fact {
	struct fact fact;
	SIMULATED_RESULT_FIELDS
};

/*
 * Does a side stop crashing without the optimiser, or give a result that does not match its own?
 * The variant is the side, and `effect` is the change.
 */
#define UNOPTIMISED_BUILD_FIELDS \
	/* That build crashes or hangs too. */ \
	FIELD(bool, has_crashed) \
	/* Its results match each other, with atomics also in the reverse order of work-items. */ \
	FIELD(bool, is_steady) \
	/* Its result matches the opposite side's; or does so only in another order. */ \
	FIELD(bool, matches_opposite) \
	FIELD(bool, is_permuted)

struct unoptimised_build_fact {
	struct fact fact;
	UNOPTIMISED_BUILD_FIELDS
};

/* The result of an implementation that is neither side's. */
#define OPINION_FIELDS \
	FIELD(const char *, name) \
	/* The other side's unoptimised build stands in for a reference that has no result. */ \
	ARRAY_FIELD(bool, matches, SIDE_COUNT)

struct opinion {
	OPINION_FIELDS
};

/* Does any further implementation on this machine give a result? */
#define OPINIONS_FIELDS \
	LIST_FIELD(struct opinion, opinions, count) \
	/* The sides match each other. */ \
	FIELD(bool, are_sides_permuted) \
	/* Of each side: its implementation, and its build log if that has a warning. */ \
	ARRAY_FIELD(const char *, titles, SIDE_COUNT) \
	ARRAY_FIELD(const char *, versions, SIDE_COUNT) \
	ARRAY_FIELD(const char *, logs, SIDE_COUNT) \
	/* Of each side's device: whether it is a CPU, and the width of its size_t. */ \
	ARRAY_FIELD(bool, is_cpu, SIDE_COUNT) \
	ARRAY_FIELD(uint64_t, address_bits, SIDE_COUNT) \
	FIELD(const char *, other_platform)

struct opinions_fact {
	struct fact fact;
	OPINIONS_FIELDS
};

static inline bool address_widths_differ(const struct opinions_fact *fact)
{
	const uint64_t *bits = fact->address_bits;

	return bits[REFERENCE] && bits[OTHER] && bits[REFERENCE] != bits[OTHER];
}

/* Does a side's result depend on flags that relax arithmetic? The variant is the side. */
#define STRICT_BUILD_FIELDS

struct strict_build_fact {
	struct fact fact;
	STRICT_BUILD_FIELDS
};

enum assumption {
	/* Oclgrind's optimiser changes the result, for a reason that is not known. */
	ASSUMPTION_UNKNOWN,
	ASSUMPTION_RESTRICT,
	ASSUMPTION_NO_OVERFLOW,
	ASSUMPTION_ONE_TYPE,
	ASSUMPTIONS,
};

/*
 * Does the result depend on something that an optimiser may assume, and the kernel breaks? The
 * variant is 0, or ASSUMPTION_RESTRICT to try only that, which needs no Oclgrind.
 */
#define BROKEN_ASSUMPTION_FIELDS \
	FIELD(enum assumption, assumption, .limit = ASSUMPTIONS) \
	/* For restrict: two arguments that overlap, and the outcome of removing the word. */ \
	ARRAY_FIELD(uint64_t, arguments, 2) \
	FIELD(struct remedy, remedy)

struct broken_assumption_fact {
	struct fact fact;
	BROKEN_ASSUMPTION_FIELDS
};

/*
 * Does a pragma or a flag, or for a crash a work-group size of 1, give a side the opposite side's
 * result? The variant is the side.
 */
#define WORKAROUND_FIELDS \
	FIELD(struct remedy, remedy) \
	/* With a work-group size of 1, the side crashes too; or runs to its end. */ \
	FIELD(bool, crashes_alone) \
	FIELD(bool, runs_alone)

struct workaround_fact {
	struct fact fact;
	WORKAROUND_FIELDS
};

/* Does the other side print anything as it crashes? */
#define LAST_WORDS_FIELDS FIELD(const char *, line)

struct last_words_fact {
	struct fact fact;
	LAST_WORDS_FIELDS
};

/* What all wrong values of the other side have in common. */
enum error_pattern {
	ERROR_IRREGULAR,
	ERROR_UNCHANGED,
	ERROR_ZERO,
	/* They are the reference's times `amount`; or plus `amount`. */
	ERROR_FACTOR,
	ERROR_OFFSET,
	ERROR_PATTERNS,
};

/*
 * Can it be told which elements of the differing argument are wrong, beyond the rounding of the
 * others? `location` is a line that stores the first.
 */
#define WRONG_ELEMENTS_FIELDS \
	FIELD(const char *, argument) \
	FIELD(uint64_t, elements) \
	FIELD(uint64_t, wrong) \
	FIELD(uint64_t, first) \
	FIELD(uint64_t, last) \
	/* The greatest common divisor of their distances; 0 if only one is wrong. */ \
	FIELD(uint64_t, stride) \
	FIELD(enum error_pattern, pattern, .limit = ERROR_PATTERNS) \
	FIELD(double, amount) \
	/* All values, and those that are off by several percent of the peak. */ \
	FIELD(uint64_t, values_seen) \
	FIELD(uint64_t, far_values) \
	/* The first wrong value on each side. */ \
	ARRAY_FIELD(double, values, SIDE_COUNT)

struct wrong_elements_fact {
	struct fact fact;
	WRONG_ELEMENTS_FIELDS
};

/* Is any argument that is passed by value, or a member of one, never used by the kernel? */
#define UNUSED_ARGUMENTS_FIELDS FIELD(struct string_set, names)

struct unused_arguments_fact {
	struct fact fact;
	UNUSED_ARGUMENTS_FIELDS
};

/* The forms of an unexplained finding. */
enum unexplained_form {
	UNEXPLAINED_PLAIN,
	UNEXPLAINED_BEYOND_ROUNDING,
	UNEXPLAINED_NOISE,
	UNEXPLAINED_CRASH,
	/* There is a sign of a fault that no experiment confirmed. */
	UNEXPLAINED_DOUBT,
	/* Only the optimiser makes the difference, but not every fault could be ruled out. */
	UNEXPLAINED_OPTIMISER,
	UNEXPLAINED_EDITED_SOURCE,
	/* The kernel asks for a directed rounding, and the file of --expect rounds to nearest. */
	UNEXPLAINED_DIRECTED_ROUNDING,
};

/* The form of an undefined-operation finding that rests on broken_assumption. */
#define FORM_BROKEN_ASSUMPTION 101

#define COMPILERS_QUESTIONS(X) \
	X(SIMULATED_RESULT, simulated_result, ABOUT_LAUNCH, COST_SIMULATION) \
	X(UNOPTIMISED_BUILD, unoptimised_build, ABOUT_PAIR, COST_BUILDS) \
	X(OPINIONS, opinions, ABOUT_PAIR, COST_BUILDS) \
	X(STRICT_BUILD, strict_build, ABOUT_PAIR, COST_BUILDS) \
	X(BROKEN_ASSUMPTION, broken_assumption, ABOUT_PAIR, COST_SIMULATION) \
	X(WORKAROUND, workaround, ABOUT_PAIR, COST_BUILDS) \
	X(LAST_WORDS, last_words, ABOUT_PAIR, COST_BUILDS) \
	X(UNUSED_ARGUMENTS, unused_arguments, ABOUT_PAIR, COST_READING) \
	X(WRONG_ELEMENTS, wrong_elements, ABOUT_PAIR, COST_SIMULATION)
#define COMPILERS_STRUCTS(X) X(OPINION, opinion)
