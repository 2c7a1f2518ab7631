/* Exact results against the C library's, and bounds against the specification's tables. */
#include "tests/support/unit.h"

#include "analysis/instrument/numeric/conformance.h"
#include "lib/clc/types/value.h"
#include "lib/driver/driver.h"

#define SINGLE type_scalar(TYPE_FLOAT, 4)
#define WIDE type_scalar(TYPE_FLOAT, 8)
#define INT type_scalar(TYPE_SIGNED, 4)
#define NUMBERS(...) (const double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__}))

static struct arena arena;
static enum operation_class class;
/* Stands for any product. */
static const struct syntax_node product;

static uint64_t bits_of(const struct type *leaf, double number)
{
	uint64_t bits;

	assert_true(value_from_number(leaf, number, &bits));
	return bits;
}

static struct computation computing(enum formula_kind kind, const char *name,
				    const struct type *leaf, const double *operands, size_t count)
{
	struct computation computation = {
		.formula = {kind, token_of(name), .operand_count = count},
		.leaf = leaf,
		.lanes = 1,
		.is_complete = true,
	};

	if (kind == FORMULA_FUNCTION) {
		computation.formula.function = math_function_named(name, strlen(name));
		computation.formula.approximation = approximation_named(name, strlen(name));
		assert_non_null(computation.formula.function);
	}
	for (size_t i = 0; i < count; i++)
		computation.operands[i] = (struct operand){leaf, 1, {bits_of(leaf, operands[i])}};
	return computation;
}

static struct operation_result judged(struct computation computation, double value,
				      const char *flags)
{
	static const struct device device = {
		.profile = "FULL_PROFILE",
		.single_fp_config = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_DENORM |
				    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
	};
	struct device embedded = device;

	embedded.profile = "EMBEDDED_PROFILE";

	struct fp_rules rules =
		fp_rules_for(strcmp(flags, "embedded") ? &device : &embedded, flags);

	return conformance_check(&computation, bits_of(computation.leaf, value), &rules, &class,
				 &arena);
}

static void exact_results_agree_with_the_c_library(void **state)
{
	const double x = 0.375, y = 1.625;
	const struct {
		const char *name;
		double operands[3], result;
	} cases[] = {
#define UNARY(name, at) {#name, {at}, name(at)}
#define BINARY(name) \
	{ \
#name, {y, x }, name(y, x) \
	}
		UNARY(acos, x),
		UNARY(acosh, y),
		UNARY(asin, x),
		UNARY(asinh, y),
		UNARY(atan, y),
		UNARY(atanh, x),
		UNARY(cbrt, y),
		UNARY(ceil, x),
		UNARY(cos, y),
		UNARY(cosh, y),
		UNARY(erf, x),
		UNARY(erfc, y),
		UNARY(exp, y),
		UNARY(exp2, y),
		UNARY(exp10, y),
		UNARY(expm1, x),
		UNARY(fabs, -x),
		UNARY(floor, -x),
		UNARY(lgamma, x),
		UNARY(log, y),
		UNARY(log10, y),
		UNARY(log1p, x),
		UNARY(log2, y),
		UNARY(rint, 14.5),
		UNARY(round, 14.5),
		UNARY(sin, y),
		UNARY(sinh, y),
		UNARY(sqrt, y),
		UNARY(tan, x),
		UNARY(tanh, x),
		UNARY(tgamma, x),
		UNARY(trunc, -y),
		BINARY(atan2),
		BINARY(copysign),
		BINARY(fdim),
		BINARY(fmax),
		BINARY(fmin),
		BINARY(fmod),
		BINARY(hypot),
		BINARY(pow),
		BINARY(remainder),
		{"acospi", {x}, acos(x) / M_PI},
		{"asinpi", {x}, asin(x) / M_PI},
		{"atanpi", {x}, atan(x) / M_PI},
		{"atan2pi", {y, x}, atan2(y, x) / M_PI},
		{"sinpi", {x}, sin(x * M_PI)},
		{"sinpi", {0x1p100}, 0},
		{"cospi", {x}, cos(x * M_PI)},
		{"tanpi", {x}, tan(x * M_PI)},
		{"degrees", {x}, x * 180 / M_PI},
		{"radians", {x}, x * M_PI / 180},
		{"rsqrt", {y}, 1 / sqrt(y)},
		{"powr", {x, y}, pow(x, y)},
		{"pown", {y, -3}, pow(y, -3)},
		{"rootn", {-8, -3}, -0.5},
		{"ldexp", {x, 4}, 6},
		{"clamp", {3, x, y}, y},
		{"mix", {1, 3, x}, 1.75},
		{"smoothstep", {1, 3, 1.5}, 0.15625},
		{"fma", {x, y, 1}, x * y + 1},
		{"mad", {x, y, 1}, x * y + 1},
		{"native_divide", {x, y}, x / y},
		{"half_recip", {y}, 1 / y},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct operation_result result = judged(
			computing(FORMULA_FUNCTION, cases[i].name, SINGLE, cases[i].operands, 3),
			cases[i].result, "");

		if (!(result.error_ulp <= 0.5) || result.conformance != CONFORMANCE_WITHIN)
			fail_msg("%s is off by %g ULP", cases[i].name, result.error_ulp);
	}
}

static void vector_functions(void **state)
{
	const struct {
		const char *name;
		size_t operands;
		const char *exact;
	} cases[] = {{"dot", 2, "29"},
		     {"length", 1, "7"},
		     {"distance", 2, "5.744562646538"},
		     {"cross", 2, "22"},
		     {"normalize", 1, "0.4285714285714"}};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct computation computation = computing(FORMULA_FUNCTION, cases[i].name, SINGLE,
							   (double[]){0, 0}, cases[i].operands);
		const double vectors[2][3] = {{2, 3, 6}, {4, 5, 1}};

		computation.lane = strchr("cn", *cases[i].name) != NULL;
		for (size_t j = 0; j < 6; j++) {
			computation.operands[j / 3].lanes = 3;
			computation.operands[j / 3].bits[j % 3] =
				bits_of(SINGLE, vectors[j / 3][j % 3]);
		}
		assert_string_equal(conformance_exact_text(&computation, &arena), cases[i].exact);
	}
}

static void bounds_follow_type_profile_and_flags(void **state)
{
	const struct {
		const char *name;
		size_t size;
		double x;
		const char *flags, *bound;
	} cases[] = {
		{"/", 4, 1, "", "2.5 ULP"},
		{"/", 4, 1, "embedded", "3 ULP"},
		{"/", 4, 1, "-cl-fp32-correctly-rounded-divide-sqrt",
		 "the correctly rounded result"},
		{"/", 8, 1, "", "the correctly rounded result"},
		{"/", 2, 1, "", "1 ULP"},
		{"/", 4, 0x1p70, "-cl-fast-relaxed-math", "any error"},
		{"sqrt", 4, 2, "", "3 ULP"},
		{"sin", 4, 1, "", "4 ULP"},
		{"sin", 4, 1, "-cl-fast-relaxed-math", "an error of 0.000488"},
		{"sin", 4, 4, "-cl-unsafe-math-optimizations", "any error"},
		{"exp", 4, 10, "-cl-fast-relaxed-math", "23 ULP"},
		{"log", 4, 8, "-cl-fast-relaxed-math", "3 ULP"},
		{"half_exp", 4, 1, "", "8192 ULP"},
		{"native_exp", 4, 1, "", "any error"},
		{"length", 4, 1, "", "3.25 ULP"},
		{"dot", 4, 1, "", "an error of 1.07e-06"},
		{"dot", 8, 1, "", "an error of 1.07e-06"},
		{"dot", 4, 0x1p64, "", "any error"},
		{"fast_length", 4, 0x1p64, "", "any error"},
		{"length", 4, 0x1p64, "", "3.25 ULP"},
		{"mad", 4, 1, "", "fusing or not"},
		{"mad", 8, 1, "", "any error"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct computation computation = computing(FORMULA_FUNCTION, cases[i].name,
							   type_scalar(TYPE_FLOAT, cases[i].size),
							   NUMBERS(cases[i].x, 3, 1));
		const char *exact = conformance_exact_text(&computation, &arena);

		assert_string_equal(judged(computation, strtod(exact, NULL), cases[i].flags).bound,
				    cases[i].bound);
	}
}

static void a_quotient_is_held_to_its_bound(void **state)
{
	struct computation quotient = computing(FORMULA_FUNCTION, "/", SINGLE, NUMBERS(1, 96));
	const double nearest = 1.0F / 96, ulp = 0x1p-30;

	assert_string_equal(judged(quotient, nearest, "").manner, "correctly rounded");
	assert_float_equal(judged(quotient, nearest - ulp, "").error_ulp, 2.0 / 3, 1e-6);
	assert_int_equal(judged(quotient, nearest + 2 * ulp, "").conformance, CONFORMANCE_WITHIN);
	assert_int_equal(judged(quotient, nearest + 3 * ulp, "").conformance, CONFORMANCE_OUTSIDE);
	assert_int_equal(judged(quotient, NAN, "").conformance, CONFORMANCE_OUTSIDE);
	assert_int_equal(judged(quotient, nearest + 3 * ulp, "-cl-fast-relaxed-math").conformance,
			 CONFORMANCE_OPEN);
	assert_int_equal(judged(quotient, nearest - ulp, "-cl-fp32-correctly-rounded-divide-sqrt")
				 .conformance,
			 CONFORMANCE_OUTSIDE);
}

static void sums_may_be_fused_even_across_statements(void **state)
{
	const double x = 1 + 0x1p-30, square = 1 + 0x1p-29;
	struct computation fusable = computing(FORMULA_SUM, "+", WIDE, NUMBERS(x, x, -square));
	struct computation plain = computing(FORMULA_SUM, "+", WIDE, NUMBERS(square, -square));

	fusable.formula.terms[0].product = &product;
	assert_string_equal(judged(fusable, 0x1p-60, "").manner, "fused");
	assert_string_equal(judged(fusable, 0, "").manner, "not fused");
	assert_int_equal(judged(fusable, 0x1p-59, "").conformance, CONFORMANCE_OUTSIDE);
	assert_int_equal(judged(plain, 0x1p-60, "").conformance, CONFORMANCE_OUTSIDE);
	plain.has_earlier_factors[0] = true;
	plain.earlier_factors[0][0] = plain.earlier_factors[0][1] = x;
	assert_int_equal(judged(plain, 0x1p-60, "").conformance, CONFORMANCE_OPEN);
	assert_int_equal(class, OPERATION_CONTRACTION);
}

static void flushing_is_recognised_in_operands_and_results(void **state)
{
	const struct computation cases[] = {
		computing(FORMULA_FUNCTION, "*", SINGLE, NUMBERS(0x1p-130, 0x1p100)),
		computing(FORMULA_FUNCTION, "exp", SINGLE, NUMBERS(-95)),
		computing(FORMULA_SUM, "+", SINGLE, NUMBERS(0x1.8p-126, -0x1p-126)),
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_int_equal(judged(cases[i], 0, "-cl-denorms-are-zero").conformance,
				 CONFORMANCE_WITHIN);
		assert_int_equal(class, OPERATION_DENORMAL);
		assert_string_equal(judged(cases[i], 0, "-cl-denorms-are-zero").bound,
				    "flushing to zero");
	}
}

static void a_zero_of_the_other_sign_is_not_called_correct(void **state)
{
	struct computation sum = computing(FORMULA_SUM, "+", SINGLE, NUMBERS(-0.0, 0));

	assert_string_equal(judged(sum, 0, "").manner, "correctly rounded");
	assert_string_equal(judged(sum, -0.0, "").manner, "a zero of the other sign");
}

static void one_operand_may_be_flushed_and_another_kept(void **state)
{
	struct computation quotient =
		computing(FORMULA_FUNCTION, "/", SINGLE, NUMBERS(0x1p-130, 0x1p-131));

	assert_int_equal(judged(quotient, INFINITY, "-cl-denorms-are-zero").conformance,
			 CONFORMANCE_OPEN);
	assert_int_equal(class, OPERATION_DENORMAL);
	assert_int_equal(judged(quotient, INFINITY, "").conformance, CONFORMANCE_OUTSIDE);
}

static void an_update_by_an_unsigned_number_wraps(void **state)
{
	struct computation update = computing(FORMULA_INTEGER, "*=", INT, NUMBERS(1 << 30, 6));

	update.formula.is_update = true;
	assert_null(conformance_exact_text(&update, &arena));
	update.operands[1].leaf = type_scalar(TYPE_UNSIGNED, 4);
	assert_string_equal(conformance_exact_text(&update, &arena), "-2147483648");
}

static void integers_have_one_result_or_none(void **state)
{
	const struct {
		const char *name;
		double x, y;
		const char *exact;
	} cases[] = {
		{"+", -7, 2, "-5"},	     {"/", -7, 2, "-3"},	{"%", -7, 2, "-1"},
		{">>", -7, 33, "-4"},	     {"^", -7, 2, "-5"},	{"mul24", -7, 2, "-14"},
		{"/", 1, 0, NULL},	     {"+", INT32_MAX, 1, NULL}, {"/", INT32_MIN, -1, NULL},
		{"mul24", 1 << 23, 2, NULL},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct computation computation = computing(FORMULA_INTEGER, cases[i].name, INT,
							   NUMBERS(cases[i].x, cases[i].y));
		struct operation_result result = judged(computation, 99, "");

		assert_int_equal(class, cases[i].exact ? OPERATION_EXACT : OPERATION_UNDEFINED);
		assert_int_equal(result.conformance == CONFORMANCE_OUTSIDE, !!cases[i].exact);
		if (cases[i].exact)
			assert_string_equal(conformance_exact_text(&computation, &arena),
					    cases[i].exact);
	}
}

static void conversions_round_and_saturate_as_named(void **state)
{
	const struct {
		const char *name;
		double x;
		const char *exact;
	} cases[] = {{"", -2.75, "-2"},
		     {"", -0.5, "0"},
		     {"convert_int_rte", 2.5, "2"},
		     {"convert_int_rtn", -2.25, "-3"},
		     {"convert_int_sat", 1e12, "2147483647"},
		     {"convert_int_sat", NAN, "0"},
		     {"", 1e12, NULL},
		     {"", NAN, NULL}};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct computation computation =
			computing(FORMULA_CONVERSION, cases[i].name, SINGLE, NUMBERS(cases[i].x));

		computation.leaf = INT;
		judged(computation, 0, "");
		assert_int_equal(class == OPERATION_UNDEFINED, !cases[i].exact);
		if (cases[i].exact)
			assert_string_equal(conformance_exact_text(&computation, &arena),
					    cases[i].exact);
	}
}

static enum conformance conformance_on(const struct device *device, struct computation computation,
				       double value)
{
	struct fp_rules rules = fp_rules_for(device, "");

	return conformance_check(&computation, bits_of(computation.leaf, value), &rules, &class,
				 &arena)
		.conformance;
}

static void a_device_is_held_only_to_what_it_is_known_to_promise(void **state)
{
	struct device full = {.profile = "FULL_PROFILE", .single_fp_config = CL_FP_DENORM};
	struct device with_denormal_halves = full, unknown = {.single_fp_config = CL_FP_DENORM};
	struct computation root = computing(FORMULA_FUNCTION, "sqrt", SINGLE, NUMBERS(2.25));
	struct computation half_sine =
		computing(FORMULA_FUNCTION, "sin", type_scalar(TYPE_FLOAT, 2), NUMBERS(0x1p-16));

	with_denormal_halves.half_fp_config = CL_FP_DENORM;
	assert_int_equal(conformance_on(&full, root, 1.5 + 4 * 0x1p-23), CONFORMANCE_OUTSIDE);
	assert_int_equal(conformance_on(&unknown, root, 1.5 + 4 * 0x1p-23), CONFORMANCE_WITHIN);
	assert_int_equal(conformance_on(&unknown, root, 1.6), CONFORMANCE_OUTSIDE);
	assert_int_not_equal(conformance_on(&with_denormal_halves, half_sine, 0),
			     CONFORMANCE_WITHIN);
	assert_int_equal(conformance_on(&full, half_sine, 0), CONFORMANCE_WITHIN);
}

static void clangs_relaxing_flags_count_however_they_are_passed(void **state)
{
	static const char *const relaxing[] = {"-ffast-math",
					       "-DN=1 -Ofast",
					       "-Wf,-ffast-math",
					       "-Xclang -mreassociate",
					       "-Wf,\"-O3,-fapprox-func\"",
					       "-mllvm -enable-unsafe-fp-math=true"};
	static const char *const strict[] = {"", "-fno-fast-math", "-I/opt/no-ffast-math", "-O3"};
	struct computation root = computing(FORMULA_FUNCTION, "sqrt", SINGLE, NUMBERS(2.25));

	for (size_t i = 0; i < COUNT_OF(relaxing); i++)
		assert_int_not_equal(judged(root, 1.501, relaxing[i]).conformance,
				     CONFORMANCE_OUTSIDE);
	for (size_t i = 0; i < COUNT_OF(strict); i++)
		assert_int_equal(judged(root, 1.501, strict[i]).conformance, CONFORMANCE_OUTSIDE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(exact_results_agree_with_the_c_library),
		cmocka_unit_test(vector_functions),
		cmocka_unit_test(bounds_follow_type_profile_and_flags),
		cmocka_unit_test(a_device_is_held_only_to_what_it_is_known_to_promise),
		cmocka_unit_test(clangs_relaxing_flags_count_however_they_are_passed),
		cmocka_unit_test(a_quotient_is_held_to_its_bound),
		cmocka_unit_test(sums_may_be_fused_even_across_statements),
		cmocka_unit_test(flushing_is_recognised_in_operands_and_results),
		cmocka_unit_test(a_zero_of_the_other_sign_is_not_called_correct),
		cmocka_unit_test(one_operand_may_be_flushed_and_another_kept),
		cmocka_unit_test(an_update_by_an_unsigned_number_wraps),
		cmocka_unit_test(integers_have_one_result_or_none),
		cmocka_unit_test(conversions_round_and_saturate_as_named),
	};
	int failed = cmocka_run_group_tests(tests, NULL, NULL);

	arena_free(&arena);
	return failed;
}
