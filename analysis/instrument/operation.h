/* One operation as each side computed it, held against the exact result and the specification. */
#pragma once

#include "analysis/instrument/code.h"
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

/* What one side made of an operation. */
struct operation_result {
	/* Absent if that side could not be run. */
	struct typed_number value;
	/* From the exact result, if that is known. */
	double error_ulp;
	/* What the specification allows there: "2.5 ULP", "implementation-defined". */
	const char *bound;
	enum conformance conformance;
	/* How the value comes about, or NULL: "fused", "correctly rounded", "flushed to zero". */
	const char *manner;
};

/* What a difference at an operation points to. */
enum operation_class {
	/* A sum of products, or mad(). */
	OPERATION_CONTRACTION,
	/* Division, or a built-in function. */
	OPERATION_ACCURACY,
	OPERATION_DENORMAL,
	/* Sums or products that the flags allow to be regrouped. */
	OPERATION_REGROUPED,
	/* The language gives it no result: a conversion out of range, a division by zero. */
	OPERATION_UNDEFINED,
	/* A value from memory, or from a variable, to which nothing different had been written. */
	OPERATION_READ,
	/* get_local_size() and its kin. */
	OPERATION_GEOMETRY,
	/* It has one right result, as integer arithmetic has. */
	OPERATION_EXACT,
};

struct traced_operation {
	enum operation_class class;
	struct source_location location;
	/* "/", "sin", "a*b+c"; and the expression as it stands once macros are expanded. */
	const char *name, *expression;
	/* The global id, and how often the work-item had been there before; 0 if unknown. */
	uint64_t work_item[3], repetition;
	/* The component of a vector; -1 for a scalar. */
	int lane;
	struct typed_number operands[MAX_OPERANDS];
	size_t operand_count;
	/* In decimal, with more digits than the type has; NULL if unknown. */
	const char *exact;
	/* The reference, then the other side. */
	struct operation_result sides[2];
};
