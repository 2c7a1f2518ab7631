/* What the OpenCL C specification says of each floating-point function, and how to compute it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <mpfr.h>

/* Bounds in ULP. 0 asks for the correctly rounded result. */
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
	/* It may be derived from other functions, so no figure holds. */
	RELAX_DERIVED,
};

/* The vector functions. Those with an absolute tolerance come last. */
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
	/* "*", "/" and "negation" are here too. */
	const char *name;
	float ulp[ULP_COLUMNS];
	/* At most one of these four. */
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
	/* half_ and fast_ */
	APPROXIMATION_COARSE,
	APPROXIMATION_NATIVE,
};

/* native_sqrt gives sqrt, and half_divide gives "/". NULL if there is no such function. */
const struct math_function *math_function_named(const char *name, size_t length);
enum approximation approximation_named(const char *name, size_t length);
bool math_function_is(const struct math_function *function, const char *name);
/* Whether devices may round it differently in some type. */
bool math_function_is_loose(const struct math_function *function);
