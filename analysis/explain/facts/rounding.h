/* Facts about floating-point arithmetic: where the sides part, and what rounding can do. */
#pragma once

#include "analysis/explain/facts/remedy.h"
#include "analysis/instrument/rounding.h"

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

#define ROUNDING_QUESTIONS(X) \
	X(TRACE, trace, ABOUT_PAIR, COST_BUILDS) \
	X(ROUNDING_REACH, rounding_reach, ABOUT_PAIR, COST_BUILDS)
#define ROUNDING_STRUCTS(X) X(ROUNDING_EVIDENCE, rounding_evidence)
