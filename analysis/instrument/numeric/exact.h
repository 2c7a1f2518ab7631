/* The exact result of one operation, computed with MPFR. */
#pragma once

#include "lib/clc/source/formula.h"

#define MAX_LANES 16
/* Enough bits for any sum of two doubles. */
#define EXACT_PRECISION 2400

/* An MPFR number that lasts to the end of its scope. */
#define EXACT(name) \
	CLEANUP(exact_clear) mpfr_t name; \
	mpfr_init2(name, EXACT_PRECISION)

static inline void exact_clear(mpfr_t *number)
{
	mpfr_clear(*number);
}

struct operand {
	const struct type *leaf;
	unsigned lanes;
	uint64_t bits[MAX_LANES];
};

/* One lane of an operation, with the operands that one side had. */
struct computation {
	struct formula formula;
	const struct type *leaf;
	unsigned lane, lanes;
	/* False if an operand is missing from the log. */
	bool is_complete;
	struct operand operands[MAX_FORMULA_OPERANDS];
	/* If a term of a sum is the result of an earlier multiplication: that product's factors. */
	double earlier_factors[2][2];
	bool has_earlier_factors[2];
};

/* Flags for `manner`: the ways in which a compiler may evaluate an operation. */
enum {
	/* In a sum or mad(), the first or second term's product is rounded before the addition. */
	ROUND_FIRST = 1,
	ROUND_SECOND = 2,
	/* A term that has `earlier_factors` is replaced with their unrounded product. */
	USE_EARLIER_FACTORS = 4,
	/* Denormal operands and products count as zero. */
	FLUSH = 8,
};

enum exactness {
	EXACT_UNKNOWN,
	EXACT_KNOWN,
	/* The language gives the operation no result. */
	EXACT_UNDEFINED,
};

enum exactness exact_result(const struct computation *computation, unsigned manner,
			    mpfr_ptr result);

/* An operand's bits in the computation's lane; a scalar serves all lanes. */
static inline uint64_t operand_bits(const struct computation *computation, size_t index)
{
	const struct operand *operand = &computation->operands[index];

	return operand->bits[operand->lanes > 1 ? computation->lane : 0];
}

void exact_set(mpfr_ptr number, const struct type *leaf, uint64_t bits);
/* Rounds to the nearest number of a floating-point type. */
double exact_rounded(mpfr_srcptr number, const struct type *leaf);
bool is_denormal(const struct type *leaf, double number);
