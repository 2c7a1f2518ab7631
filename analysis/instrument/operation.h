/* One traced operation: its operands, its exact result, and each side's result and conformance. */
#pragma once

#include "analysis/instrument/instrument.h"
#include "lib/clc/types/type.h"

#define MAX_OPERANDS 8

struct typed_number {
	/* NULL if there is no such number. */
	const struct type *leaf;
	uint64_t bits;
};

enum conformance {
	/* The specification sets no limit, or the exact result is not known. */
	CONFORMANCE_OPEN,
	CONFORMANCE_WITHIN,
	CONFORMANCE_OUTSIDE,
};

/* One side's result of an operation. */
struct operation_result {
	/* Its `leaf` is NULL if that side could not be executed. */
	struct typed_number value;
	/* The distance from the exact result, if that is known. */
	double error_ulp;
	/*
	 * What the specification allows: "2.5 ULP", "any error". NULL if the exact result is not
	 * known.
	 */
	const char *bound;
	enum conformance conformance;
	/*
	 * How the value was rounded, or NULL: "fused", "correctly rounded", "denormal flushed to
	 * zero".
	 */
	const char *manner;
	/*
	 * The side could not be executed, and `value` is its recorded output. All the above then
	 * assumes that it had the other side's operands.
	 */
	bool is_inferred;
};

/* The kind of cause that a difference at an operation points to. */
enum operation_class {
	/* A sum of products, or mad(). */
	OPERATION_CONTRACTION,
	/* Division, or a built-in function. */
	OPERATION_ACCURACY,
	OPERATION_DENORMAL,
	/* Sums or products that the flags allow to be regrouped. */
	OPERATION_REGROUPED,
	/* The result is undefined: a conversion out of range, an integer division by zero. */
	OPERATION_UNDEFINED,
	/* A value read from memory or a variable, where the log shows no differing write. */
	OPERATION_READ,
	/* A work-item function, such as get_local_size(). */
	OPERATION_GEOMETRY,
	/* An operation with exactly one right result, such as integer arithmetic. */
	OPERATION_EXACT,
	/* The operation makes a NaN or an infinity. The sides need not differ. */
	OPERATION_NON_FINITE,
};

struct traced_operation {
	enum operation_class class;
	struct source_location location;
	/* A short name ("/", "sin", "a*b+c"), and the expression with its macros expanded. */
	const char *name, *expression;
	/*
	 * The global id, and how often the work-item had executed the operation before (0 if
	 * unknown).
	 */
	uint64_t work_item[3], repetition;
	/* The component of a vector; -1 for a scalar. */
	int lane;
	struct typed_number operands[MAX_OPERANDS];
	size_t operand_count;
	/* In decimal, with more digits than the type has; NULL if unknown. */
	const char *exact;
	/* The reference, then the other side. */
	struct operation_result sides[SIDE_COUNT];
};

/* Whether the specification forbids a side's result. `operation` may be NULL. */
static inline bool operation_is_violation(const struct traced_operation *operation)
{
	return operation && (operation->sides[REFERENCE].conformance == CONFORMANCE_OUTSIDE ||
			     operation->sides[OTHER].conformance == CONFORMANCE_OUTSIDE);
}
