/*
 * The bounds of "Relative Error as ULPs" in the OpenCL C specification, by type, profile and flags.
 * The plain numbers are in lib/clc/math_function.c; this file has the formulas and exceptions.
 */
#include "analysis/instrument/numeric/error_bounds.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "lib/driver/describe.h"
#include "lib/driver/driver.h"
#include "lib/util/util.h"

/* The bound of the half_ and fast_ functions. */
#define COARSE_ULP 8192

int float_precision(const struct type *leaf)
{
	if (leaf->size == sizeof(double))
		return 53;
	return leaf->size == sizeof(float) ? 24 : 11;
}

int float_least_exponent(const struct type *leaf)
{
	if (leaf->size == sizeof(double))
		return -1022;
	return leaf->size == sizeof(float) ? -126 : -14;
}

/* Flags of OpenCL, Clang, LLVM and NVIDIA, by what they permit. */
static const char fully_relaxing[] =
	"-cl-fast-relaxed-math -ffast-math -Ofast -ffp-model=fast -ffp-model=aggressive "
	"--use_fast_math -use_fast_math";
static const char regrouping[] =
	"-cl-unsafe-math-optimizations -funsafe-math-optimizations -fassociative-math "
	"-freciprocal-math -fapprox-func -mreassociate -menable-unsafe-fp-math "
	"-enable-unsafe-fp-math -enable-approx-func-fp-math";
static const char finite_only[] =
	"-cl-finite-math-only -ffinite-math-only -fno-honor-nans -fno-honor-infinities "
	"-menable-no-nans -menable-no-infs -enable-no-nans-fp-math -enable-no-infs-fp-math";
static const char allowing_mad[] = "-cl-mad-enable -enable-fp-mad";
static const char flushing[] =
	"-cl-denorms-are-zero -fgpu-flush-denormals-to-zero -mdaz-ftz -fdenormal-fp-math "
	"-fdenormal-fp-math-f32 -denormal-fp-math -denormal-fp-math-f32";

/* Also finds a flag behind -Wf, or -Xclang, in quotes, or followed by "=VALUE". */
static bool has_any_flag(const char *options, const char *flags)
{
	static const char separators[] = " \t\r\n,=\"'";

	while (*flags) {
		size_t length = strcspn(flags, " ");

		for (const char *at = options; (at = memmem(at, strlen(at), flags, length)); at++)
			if ((at == options || strchr(separators, at[-1])) &&
			    strchr(separators, at[length]))
				return true;
		flags += length;
		flags += strspn(flags, " ");
	}
	return false;
}

void fp_rules_relax_fully(struct fp_rules *rules)
{
	rules->is_relaxed = rules->is_finite_only = rules->allows_mad = true;
	rules->flushes_halves = rules->flushes_floats = rules->flushes_doubles = true;
}

struct fp_rules fp_rules_for(const struct device *device, const char *options)
{
	bool is_relaxed = has_any_flag(options, regrouping);
	bool flushes = is_relaxed || has_any_flag(options, flushing);
	/* A capture may lack the profile and the properties of half. The laxer rule applies. */
	struct fp_rules rules = {
		.is_embedded = !device->profile || strcmp(device->profile, "FULL_PROFILE") != 0,
		.is_relaxed = is_relaxed,
		.is_finite_only = has_any_flag(options, finite_only),
		.allows_mad = is_relaxed || has_any_flag(options, allowing_mad),
		.divides_correctly = has_word(options, "-cl-fp32-correctly-rounded-divide-sqrt") &&
				     device->single_fp_config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
		.flushes_halves = flushes || !(device->half_fp_config & CL_FP_DENORM),
		.flushes_floats = flushes || !(device->single_fp_config & CL_FP_DENORM),
		.flushes_doubles = flushes,
	};

	if (has_any_flag(options, fully_relaxing))
		fp_rules_relax_fully(&rules);
	return rules;
}

bool fp_rules_allow_flushing(const struct fp_rules *rules, const struct type *leaf)
{
	if (leaf->size == sizeof(double))
		return rules->flushes_doubles;
	return leaf->size == 2 ? rules->flushes_halves : rules->flushes_floats;
}

/* As in the table of functions, 0 means correctly rounded and ULP_UNBOUNDED means no bound. */
static struct error_bound in_ulp(double amount)
{
	if (amount < 0)
		return (struct error_bound){BOUND_NONE, amount};
	return (struct error_bound){amount ? BOUND_ULP : BOUND_CORRECT_ROUNDING, amount};
}

static struct error_bound absolute_if(bool holds, double amount)
{
	return (struct error_bound){holds ? BOUND_ABSOLUTE : BOUND_NONE, amount};
}

static double table_ulp(const struct function_call *call, const struct fp_rules *rules)
{
	const float *ulp = call->function->ulp;

	if (call->leaf->size == 8)
		return ulp[ULP_DOUBLE];
	if (call->leaf->size == 4)
		return ulp[rules->is_embedded ? ULP_FLOAT_EMBEDDED : ULP_FLOAT];
	return ulp[rules->is_embedded ? ULP_HALF_EMBEDDED : ULP_HALF];
}

/* Whether a sum of squares could overflow, or lose its last places among the denormals. */
static bool has_extreme_squares(const struct function_call *call)
{
	int least = float_least_exponent(call->leaf);
	double square = call->largest * call->largest;

	return square < ldexp(1, least) || square * call->lanes >= ldexp(1, 1 - least);
}

static struct error_bound geometric_bound(const struct function_call *call, double base)
{
	double lanes = call->lanes;
	/* The specification's table for double also uses FLT_EPSILON. */
	int precision = MIN(float_precision(call->leaf), FLT_MANT_DIG);
	double square = ldexp(call->largest * call->largest, 1 - precision);
	bool is_fast = call->approximation;

	/* Only length(), distance() and normalize() must avoid overflow in their squares. */
	if (base < 0 ||
	    ((is_fast || call->function->geometry >= GEOMETRY_DOT) && has_extreme_squares(call)))
		return in_ulp(ULP_UNBOUNDED);
	switch (call->function->geometry) {
	case GEOMETRY_LENGTH:
		return in_ulp(is_fast ? COARSE_ULP - 0.5 + lanes
				      : base + (call->leaf->size == 8 ? lanes : lanes / 2));
	case GEOMETRY_DISTANCE:
		return in_ulp((is_fast ? COARSE_ULP - 0.5 : base) + 2 * lanes);
	case GEOMETRY_NORMALIZE:
		return in_ulp((is_fast ? COARSE_ULP : base) + lanes);
	case GEOMETRY_DOT:
		return absolute_if(true, square * (2 * lanes - 1));
	default:
		return absolute_if(true, square * base);
	}
}

static bool is_moderate(double number)
{
	return fabs(number) >= 0x1p-62 && fabs(number) <= 0x1p62;
}

static struct error_bound relaxed_bound(const struct function_call *call, double base)
{
	double x = call->x;

	switch (call->function->relaxation) {
	case RELAX_NONE:
		break;
	case RELAX_DIVISION:
		return in_ulp(is_moderate(x) && is_moderate(call->y) ? base : ULP_UNBOUNDED);
	case RELAX_TO_4096:
		return in_ulp(4096);
	case RELAX_SINE:
		return absolute_if(fabs(x) <= M_PI, 0x1p-11);
	case RELAX_SINE_PI:
		return absolute_if(fabs(x) <= 1, 0x1p-11);
	case RELAX_EXPONENTIAL:
		return in_ulp(base + floor(fabs(2 * x)));
	case RELAX_LOGARITHM:
		return x >= 0.5 && x <= 2 ? absolute_if(true, 0x1p-21) : in_ulp(base);
	case RELAX_DERIVED:
		return in_ulp(ULP_UNBOUNDED);
	}
	return in_ulp(base);
}

/* half_sin(), half_cos() and half_tan() are defined only for small angles. */
static struct error_bound half_function_bound(const struct function_call *call)
{
	bool is_trigonometric = has_word("sin cos tan", call->function->name);

	return in_ulp(is_trigonometric && fabs(call->x) > 0x1p16 ? ULP_UNBOUNDED : COARSE_ULP);
}

struct error_bound error_bound_for(const struct function_call *call, const struct fp_rules *rules)
{
	const struct math_function *function = call->function;
	double base = table_ulp(call, rules);
	bool is_single = call->leaf->size == 4;

	if (call->approximation == APPROXIMATION_NATIVE)
		return in_ulp(ULP_UNBOUNDED);
	if (function->geometry)
		return geometric_bound(call, base);
	if (call->approximation)
		return half_function_bound(call);
	/* The tolerance of mix() is absolute, and so can only be meant for small numbers. */
	if (math_function_is(function, "mix") || math_function_is(function, "smoothstep"))
		return absolute_if(is_single && !rules->is_embedded && call->largest <= 1,
				   math_function_is(function, "mix") ? 1e-3 : 1e-5);
	/* The relaxed bounds are given for float only, but the flag applies to every type. */
	if (rules->is_relaxed && function->relaxation)
		return is_single ? relaxed_bound(call, base) : in_ulp(ULP_UNBOUNDED);
	if (rules->divides_correctly && !rules->is_relaxed && is_single &&
	    has_word("/ sqrt", function->name))
		return in_ulp(0);
	return in_ulp(base);
}

const char *error_bound_text(struct error_bound bound, struct arena *arena)
{
	switch (bound.kind) {
	case BOUND_CORRECT_ROUNDING:
		return "the correctly rounded result";
	case BOUND_ULP:
		return must(arena_printf(arena, "%g ULP", bound.amount));
	case BOUND_ABSOLUTE:
		return must(arena_printf(arena, "an error of %.3g", bound.amount));
	default:
		return "any error";
	}
}
