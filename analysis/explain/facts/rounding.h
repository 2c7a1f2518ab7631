/* Facts about floating-point arithmetic: where the sides part, and what rounding can do. */
#pragma once

#include "analysis/explain/facts/remedy.h"
#include "analysis/instrument/rounding.h"
#include "analysis/instrument/wide/precision.h"

/*
 * Does a trace of one work-item find an operation at which the sides part? The members are those of
 * struct trace, and the last three may be set whatever the answer is. If the reference cannot be
 * executed, the origins are merely the operations that leave the other side a choice.
 */
#define TRACE_FIELDS \
	OPTIONAL_FIELD(const struct traced_operation, first) \
	LIST_FIELD(struct traced_operation, origins, origin_count) \
	FIELD(bool, is_uncertain) \
	/* Only ever by a side that was executed, and only from a log that can be trusted. */ \
	OPTIONAL_FIELD(const struct traced_operation, violation) \
	OPTIONAL_FIELD(const struct traced_operation, amplifier) \
	OPTIONAL_FIELD(const struct traced_operation, undefined) \
	OPTIONAL_FIELD(const struct source_location, log_sensitive) \
	OPTIONAL_FIELD(const struct source_location, retyped)

struct trace_fact {
	struct fact fact;
	TRACE_FIELDS
};

/* Do other roundings move the values that differ by as much as they differ? */
#define ROUNDING_REACH_FIELDS \
	/* The answer is no because the launch rounds nothing at all. */ \
	FIELD(bool, is_exact) \
	FIELD(struct rounding_evidence, evidence) \
	/* Why the answer is not known. It matters only to the findings that cite the fact. */ \
	FIELD(const char *, obstacle)

struct rounding_reach_fact {
	struct fact fact;
	ROUNDING_REACH_FIELDS
};

/* An argument that an earlier launch wrote, or that holds rounded floats. */
#define INPUT_ORIGIN_FIELDS \
	FIELD(uint64_t, argument) \
	FIELD(const char *, name) \
	FIELD(bool, is_rounded) \
	/* The last launch that changed the argument. `kernel` is NULL if none is known. */ \
	FIELD(const char *, kernel) \
	FIELD(uint64_t, launch)

struct input_origin {
	INPUT_ORIGIN_FIELDS
};

/*
 * Do other roundings reach a file of --expect, if the inputs too are moved by a few roundings? The
 * members are set whatever the answer is.
 */
#define INHERITED_ROUNDING_FIELDS \
	LIST_FIELD(struct input_origin, origins, origin_count) \
	/* No earlier launch has written anything that this one reads. */ \
	FIELD(bool, has_only_host_data)

struct inherited_rounding_fact {
	struct fact fact;
	INHERITED_ROUNDING_FIELDS
};

/* The ways in which two conforming compilers may compute other floats from one source. */
enum freedom {
	/* Flags come first, since they widen every other freedom. */
	FREEDOM_RELAXING_FLAGS,
	FREEDOM_DENORMALS,
	FREEDOM_CONTRACTION,
	/* native_, half_ and fast_ functions. */
	FREEDOM_APPROXIMATIONS,
	FREEDOM_ACCURACY,
	/* Some optimisers regroup a sum to vectorise it, with no flag that allows that. */
	FREEDOM_OPTIMISER,
	FREEDOMS,
};

/* The freedom that lets two sides differ at an operation; FREEDOMS if there is none. */
enum freedom freedom_at(const struct traced_operation *operation);

/* An operation that devices may round differently, as in struct site. */
#define ROUNDING_SITE_FIELDS \
	FIELD(const char *, name) \
	FIELD(const char *, type) \
	FIELD(struct source_location, location)

struct rounding_site {
	ROUNDING_SITE_FIELDS
};

/* The part of a fix that takes one freedom away. */
#define FIX_PART_FIELDS \
	FIELD(enum freedom, freedom, .limit = FREEDOMS) \
	/* The flags that it adds or drops, and the sites that it edits. */ \
	FIELD(struct string_set, flags) \
	FIELD(bool, has_pragma) \
	LIST_FIELD(struct rounding_site, sites, site_count) \
	/* The first operation of the trace that it mends, or NULL. */ \
	OPTIONAL_FIELD(const struct traced_operation, origin) \
	/* Failing both: the first line that it must reach, if it is applied piecemeal. */ \
	FIELD(struct source_location, bisected) \
	/* The error that the fix leaves without this part; 0 if that was not measured. */ \
	FIELD(double, remaining)

struct fix_part {
	FIX_PART_FIELDS
};

/* A freedom that was taken away from both sides, which still differed. */
#define FUTILE_CHANGE_FIELDS \
	FIELD(enum freedom, freedom, .limit = FREEDOMS) \
	/* The side on which a probe shows that the switch does nothing, or NULL. */ \
	FIELD(const char *, ignored_by)

struct futile_change {
	FUTILE_CHANGE_FIELDS
};

/* Do flags, a pragma or edits that take freedoms away make the sides agree? */
#define ROUNDING_FIX_FIELDS \
	FIELD(struct remedy, remedy) \
	FIELD(bool, has_edits) \
	LIST_FIELD(struct fix_part, parts, part_count) \
	LIST_FIELD(struct futile_change, futile, futile_count) \
	/* Why one of the changes could not be tried, or NULL. */ \
	FIELD(const char *, failure)

struct rounding_fix_fact {
	struct fact fact;
	ROUNDING_FIX_FIELDS
};

/*
 * Has the kernel an operation that may be inexact by itself, and not only by being fused? If it has
 * just one, that is the fact's line.
 */
#define INEXACT_SITES_FIELDS \
	/* It reads or writes pixels as floats, which the device converts and filters. */ \
	FIELD(bool, converts_pixels) \
	FIELD(bool, has_fusable) \
	/* The sites at which no edit can make the sides agree. */ \
	LIST_FIELD(struct rounding_site, obstacles, obstacle_count)

struct inexact_sites_fact {
	struct fact fact;
	INEXACT_SITES_FIELDS
};

/* Does a probe show that one side flushes denormals, and the other keeps them? */
#define FLUSHING_FIELDS \
	ARRAY_FIELD(bool, is_probed, SIDE_COUNT) \
	ARRAY_FIELD(bool, flushes, SIDE_COUNT)

struct flushing_fact {
	struct fact fact;
	FLUSHING_FIELDS
};

/* Does Oclgrind find a line that stores to the argument that differs? That is the fact's line. */
#define DIFFERING_STORE_FIELDS

struct differing_store_fact {
	struct fact fact;
};

/* Computed in double, does the kernel give what the file of --expect holds? */
#define FILE_IN_DOUBLE_FIELDS \
	/* With its literals left as floats, it does not. */ \
	FIELD(bool, is_due_to_literals) \
	LOCAL_FIELD(const struct precision *, precision)

struct file_in_double_fact {
	struct fact fact;
	FILE_IN_DOUBLE_FIELDS
};

/* Do the sides agree once calls that ask for a directed rounding round to nearest instead? */
#define NEAREST_ROUNDING_FIELDS \
	/* The first of the calls that were changed, which is at the fact's line. */ \
	FIELD(const char *, function) \
	FIELD(uint64_t, call_count) \
	FIELD(struct remedy, remedy)

struct nearest_rounding_fact {
	struct fact fact;
	NEAREST_ROUNDING_FIELDS
};

/* Is one of two devices clearly nearer to what the kernel computes in double? */
#define NEARER_SIDE_FIELDS LOCAL_FIELD(const struct precision *, precision)

struct nearer_side_fact {
	struct fact fact;
	NEARER_SIDE_FIELDS
};

/* The values of finding.form for the findings that these facts lead to, whatever their cause. */
enum rounding_form {
	/* A fix takes the freedom away; `item` is the part of the fix. */
	ROUNDING_FIXED = 100,
	/* There is no fix, but the trace shows the freedom. */
	ROUNDING_TRACED,
	/* The difference is of a size that rounding can cause. */
	ROUNDING_PLAUSIBLE,
	/* Every value that differs is a denormal against a zero. */
	ROUNDING_FLUSHED,
	/* The file of --expect holds the result in double. */
	ROUNDING_FILE_IS_WIDER,
	/* The inputs were rounded before the launch, and those of the file of --expect were not. */
	ROUNDING_INHERITED,
};

#define ROUNDING_QUESTIONS(X) \
	X(TRACE, trace, ABOUT_PAIR, COST_BUILDS) \
	X(ROUNDING_REACH, rounding_reach, ABOUT_PAIR, COST_BUILDS) \
	X(INHERITED_ROUNDING, inherited_rounding, ABOUT_PAIR, COST_BUILDS) \
	X(ROUNDING_FIX, rounding_fix, ABOUT_PAIR, COST_BUILDS) \
	X(INEXACT_SITES, inexact_sites, ABOUT_PAIR, COST_READING) \
	X(FLUSHING, flushing, ABOUT_PAIR, COST_BUILDS) \
	X(DIFFERING_STORE, differing_store, ABOUT_PAIR, COST_SIMULATION) \
	X(FILE_IN_DOUBLE, file_in_double, ABOUT_PAIR, COST_BUILDS) \
	X(NEAREST_ROUNDING, nearest_rounding, ABOUT_PAIR, COST_BUILDS) \
	X(NEARER_SIDE, nearer_side, ABOUT_PAIR, COST_OPTIONAL)
#define ROUNDING_STRUCTS(X) \
	X(ROUNDING_EVIDENCE, rounding_evidence) \
	X(INPUT_ORIGIN, input_origin) \
	X(ROUNDING_SITE, rounding_site) \
	X(FIX_PART, fix_part) \
	X(FUTILE_CHANGE, futile_change)
