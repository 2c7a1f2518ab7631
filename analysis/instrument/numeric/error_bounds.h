/* How far the OpenCL C specification lets a result be from the exact one. */
#pragma once

#include "lib/base/flags.h"
#include "lib/clc/math_function.h"
#include "lib/clc/types/type.h"
#include "lib/store/records.h"

/* What a device's profile and a build's flags permit. */
struct fp_rules {
	bool is_embedded;
	/*
	 * Set by -cl-unsafe-math-optimizations, -cl-finite-math-only and -cl-mad-enable, or by
	 * flags that imply them.
	 */
	bool is_relaxed, is_finite_only, allows_mad;
	bool divides_correctly;
	bool flushes_halves, flushes_floats, flushes_doubles;
};

struct fp_rules fp_rules_for(const struct device *device, const char *options);
void fp_rules_relax_fully(struct fp_rules *rules);
bool fp_rules_allow_flushing(const struct fp_rules *rules, const struct type *leaf);

/* One call of a built-in function, or one use of an operator. */
struct function_call {
	const struct math_function *function;
	enum approximation approximation;
	const struct type *leaf;
	/*
	 * The operands' vector width, the first two operands, and the largest magnitude among all
	 * operands.
	 */
	unsigned lanes;
	double x, y, largest;
};

struct error_bound {
	enum {
		BOUND_NONE,
		BOUND_CORRECT_ROUNDING,
		BOUND_ULP,
		BOUND_ABSOLUTE,
	} kind;
	double amount;
};

struct error_bound error_bound_for(const struct function_call *call, const struct fp_rules *rules);
const char *error_bound_text(struct error_bound bound, struct arena *arena);

/* The bits of a floating-point type's significand, and the exponent of its least normal number. */
int float_precision(const struct type *leaf);
int float_least_exponent(const struct type *leaf);
