/* How far the OpenCL C specification lets a result be from the exact one. */
#pragma once

#include "lib/base/flags.h"
#include "lib/clc/functions.h"
#include "lib/clc/types/type.h"
#include "lib/store/records.h"

/* What a device's profile and a build's flags permit. */
struct rules {
	bool is_embedded;
	/* -cl-unsafe-math-optimizations, -cl-finite-math-only and -cl-mad-enable, or what implies
	 * them. */
	bool is_relaxed, is_finite_only, allows_mad;
	bool divides_correctly;
	bool flushes_halves, flushes_floats, flushes_doubles;
};

struct rules rules_for(const struct device *device, const char *options);
void rules_relax_fully(struct rules *rules);
bool rules_allow_flushing(const struct rules *rules, const struct type *leaf);

/* One use of a function. */
struct usage {
	const struct function *function;
	enum approximation approximation;
	const struct type *leaf;
	/* The lanes of its operands; the first two operands, and the largest magnitude of all. */
	unsigned lanes;
	double x, y, largest;
};

struct bound {
	enum {
		BOUND_NONE,
		BOUND_CORRECT_ROUNDING,
		BOUND_ULP,
		BOUND_ABSOLUTE,
	} kind;
	double amount;
};

struct bound bound_for(const struct usage *usage, const struct rules *rules);
const char *bound_text(struct bound bound, struct arena *arena);

/* The bits of a floating-point type's significand, and the exponent of its least normal number. */
int float_precision(const struct type *leaf);
int float_least_exponent(const struct type *leaf);
