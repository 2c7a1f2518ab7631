/* What the OpenCL C specification says of each floating-point function, and how to compute it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <mpfr.h>

/* Bounds are in ULP. A bound of 0 asks for the correctly rounded result. */
#define ULP_UNBOUNDED (-1)

/* How -cl-unsafe-math-optimizations loosens the bound in single precision. */
enum relaxation {
	RELAX_NONE,
	RELAX_DIVISION,
	RELAX_TO_4096,
	RELAX_SINE,
	RELAX_SINE_PI,
	RELAX_EXPONENTIAL,
	RELAX_LOGARITHM,
	/* The function may be derived from others, so no bound holds. */
	RELAX_DERIVED,
};

/* The geometric functions. Those with an absolute tolerance come last. */
enum geometry {
	GEOMETRY_NONE,
	GEOMETRY_LENGTH,
	GEOMETRY_DISTANCE,
	GEOMETRY_NORMALIZE,
	GEOMETRY_DOT,
	GEOMETRY_CROSS,
};

enum accuracy_column {
	ULP_FLOAT,
	ULP_FLOAT_EMBEDDED,
	ULP_DOUBLE,
	ULP_HALF,
	ULP_HALF_EMBEDDED,
	ULP_COLUMNS,
};

struct math_function {
	/* The operators "*", "/" and "negation" count as functions. */
	const char *name;
	float ulp[ULP_COLUMNS];
	/* How to compute the exact result. At most one of these four is set. */
	int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
	int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
	int (*ternary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
	enum geometry geometry;
	enum relaxation relaxation;
	/* The result is undefined for an operand that is infinite or NaN. */
	bool needs_finite;
};

enum approximation {
	APPROXIMATION_NONE,
	/* The half_ and fast_ functions. */
	APPROXIMATION_COARSE,
	APPROXIMATION_NATIVE,
};

/*
 * Looks a function up without its prefix: native_sqrt gives sqrt, and half_divide gives "/".
 * Returns NULL if there is no such function.
 */
const struct math_function *math_function_named(const char *name, size_t length);
enum approximation approximation_named(const char *name, size_t length);
bool math_function_is(const struct math_function *function, const char *name);
/* Whether the specification lets devices differ in how they round the function. */
bool math_function_is_loose(const struct math_function *function);
