#include "lib/clc/math_function.h"

#include <string.h>

#include "lib/base/base.h"

#define SCRATCH(name, like) \
	CLEANUP(clear) mpfr_t name; \
	mpfr_init2(name, mpfr_get_prec(like))

static void clear(mpfr_t *number)
{
	mpfr_clear(*number);
}

/*
 * MPFR has sinpi and its kin only from version 4.2 on. At the precision that is used, computing
 * them in two steps loses nothing.
 */
#define WITH_OPERAND_TIMES_PI(name, function) \
	static int name(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) \
	{ \
		mpfr_const_pi(result, mode); \
		mpfr_mul(result, result, x, mode); \
		return function(result, result, mode); \
	}
#define WITH_RESULT_OVER_PI(name, function) \
	static int name(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) \
	{ \
		function(result, x, mode); \
		return divide_by_pi(result, result, mode); \
	}

static int divide_by_pi(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
	SCRATCH(pi, result);

	mpfr_const_pi(pi, mode);
	return mpfr_div(result, x, pi, mode);
}

static int divide_by_180(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
	return mpfr_div_ui(result, x, 180, mode);
}

static int multiply_by_180(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
	return mpfr_mul_ui(result, x, 180, mode);
}

WITH_OPERAND_TIMES_PI(exact_sinpi, mpfr_sin)
WITH_OPERAND_TIMES_PI(exact_cospi, mpfr_cos)
WITH_OPERAND_TIMES_PI(exact_tanpi, mpfr_tan)
WITH_OPERAND_TIMES_PI(exact_radians, divide_by_180)
WITH_RESULT_OVER_PI(exact_asinpi, mpfr_asin)
WITH_RESULT_OVER_PI(exact_acospi, mpfr_acos)
WITH_RESULT_OVER_PI(exact_atanpi, mpfr_atan)
WITH_RESULT_OVER_PI(exact_degrees, multiply_by_180)

static int exact_atan2pi(mpfr_ptr result, mpfr_srcptr y, mpfr_srcptr x, mpfr_rnd_t mode)
{
	mpfr_atan2(result, y, x, mode);
	return divide_by_pi(result, result, mode);
}

static int exact_recip(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
	return mpfr_ui_div(result, 1, x, mode);
}

static int exact_lgamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
	int sign;

	return mpfr_lgamma(result, &sign, x, mode);
}

static int exact_powr(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode)
{
	mpfr_log(result, x, mode);
	mpfr_mul(result, result, y, mode);
	return mpfr_exp(result, result, mode);
}

static int exact_rootn(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t mode)
{
	long degree = mpfr_get_si(n, mode);
	int rounded =
		mpfr_rootn_ui(result, x, (unsigned long)(degree < 0 ? -degree : degree), mode);

	return degree < 0 ? exact_recip(result, result, mode) : rounded;
}

static int exact_ldexp(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t mode)
{
	return mpfr_mul_2si(result, x, mpfr_get_si(n, mode), mode);
}

static int exact_clamp(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr low, mpfr_srcptr high,
		       mpfr_rnd_t mode)
{
	mpfr_max(result, x, low, mode);
	if (mpfr_greater_p(low, high))
		mpfr_set_nan(result);
	return mpfr_nan_p(result) ? 0 : mpfr_min(result, result, high, mode);
}

static int exact_mix(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_srcptr part,
		     mpfr_rnd_t mode)
{
	mpfr_sub(result, y, x, mode);
	return mpfr_fma(result, result, part, x, mode);
}

static int exact_smoothstep(mpfr_ptr result, mpfr_srcptr low, mpfr_srcptr high, mpfr_srcptr x,
			    mpfr_rnd_t mode)
{
	SCRATCH(t, result);

	exact_clamp(t, x, low, high, mode);
	mpfr_sub(t, t, low, mode);
	mpfr_sub(result, high, low, mode);
	mpfr_div(t, t, result, mode);
	mpfr_mul_si(result, t, -2, mode);
	mpfr_add_ui(result, result, 3, mode);
	mpfr_mul(result, result, t, mode);
	return mpfr_mul(result, result, t, mode);
}

#define CORRECT \
	{ \
		0, 0, 0, 0, 0 \
	}
#define NONE ULP_UNBOUNDED

/*
 * From the specification's tables "Relative Error as ULPs". Bounds that depend on the operands are
 * in analysis/instrument/numeric.
 */
static const struct math_function functions[] = {
	{"*", CORRECT, .binary = mpfr_mul},
	{"/", {2.5F, 3, 0, 1, 1}, .binary = mpfr_div, .relaxation = RELAX_DIVISION},
	{"acos", {4, 4, 4, 2, 3}, mpfr_acos, .relaxation = RELAX_TO_4096},
	{"acosh", {4, 4, 4, 2, 3}, mpfr_acosh, .relaxation = RELAX_DERIVED},
	{"acospi", {5, 5, 5, 2, 3}, exact_acospi, .relaxation = RELAX_DERIVED},
	{"asin", {4, 4, 4, 2, 3}, mpfr_asin, .relaxation = RELAX_TO_4096},
	{"asinh", {4, 4, 4, 2, 3}, mpfr_asinh, .relaxation = RELAX_DERIVED},
	{"asinpi", {5, 5, 5, 2, 3}, exact_asinpi, .relaxation = RELAX_DERIVED},
	{"atan", {5, 5, 5, 2, 3}, mpfr_atan, .relaxation = RELAX_TO_4096},
	{"atan2", {6, 6, 6, 2, 3}, .binary = mpfr_atan2, .relaxation = RELAX_DERIVED},
	{"atan2pi", {6, 6, 6, 2, 3}, .binary = exact_atan2pi, .relaxation = RELAX_DERIVED},
	{"atanh", {5, 5, 5, 2, 3}, mpfr_atanh, .relaxation = RELAX_DERIVED},
	{"atanpi", {5, 5, 5, 2, 3}, exact_atanpi, .relaxation = RELAX_DERIVED},
	{"cbrt", {2, 4, 2, 2, 2}, mpfr_cbrt, .relaxation = RELAX_DERIVED},
	{"ceil", CORRECT, .unary = mpfr_rint_ceil},
	{"clamp", CORRECT, .ternary = exact_clamp, .needs_finite = true},
	{"copysign", CORRECT, .binary = mpfr_copysign},
	{"cos", {4, 4, 4, 2, 2}, mpfr_cos, .relaxation = RELAX_SINE},
	{"cosh", {4, 4, 4, 2, 3}, mpfr_cosh, .relaxation = RELAX_DERIVED},
	{"cospi", {4, 4, 4, 2, 2}, exact_cospi, .relaxation = RELAX_SINE_PI},
	{"cross", {3, NONE, 3, 3, NONE}, .geometry = GEOMETRY_CROSS},
	{"degrees", {2, 2, 2, 2, 2}, .unary = exact_degrees},
	{"distance", {2.5F, NONE, 5.5F, 0, NONE}, .geometry = GEOMETRY_DISTANCE},
	{"dot", {1, NONE, 1, 1, NONE}, .geometry = GEOMETRY_DOT},
	{"erf", {16, 16, 16, 4, 4}, .unary = mpfr_erf},
	{"erfc", {16, 16, 16, 4, 4}, .unary = mpfr_erfc},
	{"exp", {3, 4, 3, 2, 3}, mpfr_exp, .relaxation = RELAX_EXPONENTIAL},
	{"exp10", {3, 4, 3, 2, 3}, mpfr_exp10, .relaxation = RELAX_DERIVED},
	{"exp2", {3, 4, 3, 2, 3}, mpfr_exp2, .relaxation = RELAX_EXPONENTIAL},
	{"expm1", {3, 4, 3, 2, 3}, mpfr_expm1, .relaxation = RELAX_DERIVED},
	{"fabs", CORRECT, .unary = mpfr_abs},
	{"fdim", CORRECT, .binary = mpfr_dim},
	{"floor", CORRECT, .unary = mpfr_rint_floor},
	{"fma", CORRECT, .ternary = mpfr_fma},
	{"fmax", CORRECT, .binary = mpfr_max},
	{"fmin", CORRECT, .binary = mpfr_min},
	{"fmod", CORRECT, .binary = mpfr_fmod},
	{"hypot", {4, 4, 4, 2, 3}, .binary = mpfr_hypot},
	{"ldexp", CORRECT, .binary = exact_ldexp},
	{"length", {2.75F, NONE, 5.5F, 0.25F, NONE}, .geometry = GEOMETRY_LENGTH},
	{"lgamma", {NONE, NONE, NONE, NONE, NONE}, .unary = exact_lgamma},
	{"lgamma_r", {NONE, NONE, NONE, NONE, NONE}, .unary = exact_lgamma},
	{"log", {3, 4, 3, 2, 3}, mpfr_log, .relaxation = RELAX_LOGARITHM},
	{"log10", {3, 4, 3, 2, 3}, mpfr_log10, .relaxation = RELAX_LOGARITHM},
	{"log1p", {2, 4, 2, 2, 3}, mpfr_log1p, .relaxation = RELAX_DERIVED},
	{"log2", {3, 4, 3, 2, 3}, mpfr_log2, .relaxation = RELAX_LOGARITHM},
	{"mad", {0, NONE, NONE, NONE, NONE}, .ternary = mpfr_fma},
	{"max", CORRECT, .binary = mpfr_max, .needs_finite = true},
	{"min", CORRECT, .binary = mpfr_min, .needs_finite = true},
	{"mix", {NONE, NONE, NONE, NONE, NONE}, .ternary = exact_mix, .needs_finite = true},
	{"negation", CORRECT, .unary = mpfr_neg},
	{"normalize", {2, NONE, 4.5F, 1, NONE}, .geometry = GEOMETRY_NORMALIZE},
	{"pow", {16, 16, 16, 4, 5}, .binary = mpfr_pow, .relaxation = RELAX_DERIVED},
	{"pown", {16, 16, 16, 4, 5}, .binary = mpfr_pow, .relaxation = RELAX_DERIVED},
	{"powr", {16, 16, 16, 4, 5}, .binary = exact_powr, .relaxation = RELAX_DERIVED},
	{"radians", {2, 2, 2, 2, 2}, .unary = exact_radians},
	{"recip", {2.5F, 3, 0, 1, 1}, exact_recip, .relaxation = RELAX_DIVISION},
	{"remainder", CORRECT, .binary = mpfr_remainder},
	{"rint", CORRECT, .unary = mpfr_rint_roundeven},
	{"rootn", {16, 16, 16, 4, 5}, .binary = exact_rootn, .relaxation = RELAX_DERIVED},
	{"round", CORRECT, .unary = mpfr_rint_round},
	{"rsqrt", {2, 4, 2, 1, 1}, .unary = mpfr_rec_sqrt},
	{"sin", {4, 4, 4, 2, 2}, mpfr_sin, .relaxation = RELAX_SINE},
	{"sincos", {4, 4, 4, 2, 2}, mpfr_sin, .relaxation = RELAX_SINE},
	{"sinh", {4, 4, 4, 2, 3}, mpfr_sinh, .relaxation = RELAX_DERIVED},
	{"sinpi", {4, 4, 4, 2, 2}, exact_sinpi, .relaxation = RELAX_SINE_PI},
	{"smoothstep",
	 {NONE, NONE, NONE, NONE, NONE},
	 .ternary = exact_smoothstep,
	 .needs_finite = true},
	{"sqrt", {3, 4, 0, 1.5F, 1.5F}, .unary = mpfr_sqrt},
	{"tan", {5, 5, 5, 2.5F, 3}, mpfr_tan, .relaxation = RELAX_DERIVED},
	{"tanh", {5, 5, 5, 2, 3}, mpfr_tanh, .relaxation = RELAX_DERIVED},
	{"tanpi", {6, 6, 6, 2, 3}, exact_tanpi, .relaxation = RELAX_DERIVED},
	{"tgamma", {16, 16, 16, 4, 4}, .unary = mpfr_gamma},
	{"trunc", CORRECT, .unary = mpfr_rint_trunc},
};

static bool begins_with(const char *name, size_t length, const char *prefix)
{
	return length >= strlen(prefix) && memcmp(name, prefix, strlen(prefix)) == 0;
}

enum approximation approximation_named(const char *name, size_t length)
{
	if (begins_with(name, length, "native_"))
		return APPROXIMATION_NATIVE;
	return begins_with(name, length, "half_") || begins_with(name, length, "fast_")
		       ? APPROXIMATION_COARSE
		       : APPROXIMATION_NONE;
}

const struct math_function *math_function_named(const char *name, size_t length)
{
	if (approximation_named(name, length)) {
		const char *plain = (const char *)memchr(name, '_', length) + 1;

		length -= (size_t)(plain - name);
		name = plain;
		if (begins_with(name, length, "divide"))
			return math_function_named("/", 1);
	}
	for (size_t i = 0; i < COUNT_OF(functions); i++)
		if (strlen(functions[i].name) == length &&
		    begins_with(name, length, functions[i].name))
			return &functions[i];
	return NULL;
}

bool math_function_is(const struct math_function *function, const char *name)
{
	return function && strcmp(function->name, name) == 0;
}

bool math_function_is_loose(const struct math_function *function)
{
	return function->ulp[ULP_FLOAT_EMBEDDED] != 0;
}
