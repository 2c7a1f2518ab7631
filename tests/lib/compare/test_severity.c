/* The scale of severity, on both sides of each of its marks. */
#include "tests/support/unit.h"

#include <float.h>

#include "lib/compare/severity.h"

#define MANY_ULP 9999

static const struct type single = {.kind = TYPE_FLOAT, .size = 4},
			 wide = {.kind = TYPE_FLOAT, .size = 8},
			 half = {.kind = TYPE_FLOAT, .size = 2},
			 channel = {.kind = TYPE_UNSIGNED, .size = 1, .normalized = true},
			 integer = {.kind = TYPE_UNSIGNED, .size = 1};

/* One value that differs, beside a peak of 1. */
static struct difference off_by(const struct type *leaf, uint64_t ulp, double of_peak)
{
	return (struct difference){
		.verdict = VERDICT_DIVERGED,
		.comparison = {.differing_floats = leaf->kind == TYPE_FLOAT,
			       .differing_exact = leaf == &integer,
			       .first.leaf = leaf,
			       .worst.leaf = leaf,
			       .max_ulp = ulp,
			       .max_abs = of_peak,
			       .peak = 1,
			       .max_of_peak = of_peak},
	};
}

static struct severity severity_of(struct difference difference)
{
	return comparison_severity(&difference.comparison);
}

static void floats_fall_between_the_marks(void **state)
{
	static const struct {
		const struct type *leaf;
		uint64_t ulp;
		double error;
		enum float_level level;
		bool is_beyond_rounding, is_slight;
	} cases[] = {
		{&single, 16, 1e-6, FLOAT_LEVEL_ROUNDING, false, true},
		{&single, 17, 16 * FLT_EPSILON, FLOAT_LEVEL_TINY, false, true},
		{&single, 17, 17 * FLT_EPSILON, FLOAT_LEVEL_SMALL, false, true},
		{&single, MANY_ULP, 64 * FLT_EPSILON, FLOAT_LEVEL_SMALL, false, true},
		{&single, MANY_ULP, 65 * FLT_EPSILON, FLOAT_LEVEL_SMALL, true, true},
		{&single, MANY_ULP, 9.9e-5, FLOAT_LEVEL_SMALL, true, true},
		{&single, MANY_ULP, 1e-4, FLOAT_LEVEL_SMALL, true, false},
		{&single, MANY_ULP, 9.9e-3, FLOAT_LEVEL_SMALL, true, false},
		{&single, MANY_ULP, 1e-2, FLOAT_LEVEL_LARGE, true, false},
		{&wide, MANY_ULP, 16 * DBL_EPSILON, FLOAT_LEVEL_TINY, false, true},
		{&wide, MANY_ULP, 65 * DBL_EPSILON, FLOAT_LEVEL_SMALL, true, true},
		{&half, 1, 1e-3, FLOAT_LEVEL_ROUNDING, false, true},
		{&half, 2, 2e-3, FLOAT_LEVEL_ROUNDING, true, false},
		{&half, 3, 9e-4, FLOAT_LEVEL_TINY, true, true},
		{&half, 3, 1e-3, FLOAT_LEVEL_SMALL, true, false},
		{&half, 40, 4e-2, FLOAT_LEVEL_LARGE, true, false},
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct difference d = off_by(cases[i].leaf, cases[i].ulp, cases[i].error);

		if (comparison_float_level(&d.comparison) != cases[i].level ||
		    difference_is_beyond_rounding(&d) != cases[i].is_beyond_rounding ||
		    difference_is_slight(&d) != cases[i].is_slight ||
		    severity_is_large(severity_of(d)) != (cases[i].level == FLOAT_LEVEL_LARGE))
			fail_msg("case %zu", i);
	}
}

static void some_floats_are_off_the_scale(void **state)
{
	struct difference d = off_by(&single, MANY_ULP, 1e-5);
	struct comparison *c = &d.comparison;

	(void)state;
	c->peak = 1e30;
	assert_int_equal(comparison_float_level(c), FLOAT_LEVEL_SUSPECT_PEAK);
	c->peak = 0;
	assert_int_equal(comparison_float_level(c), FLOAT_LEVEL_ZERO_PEAK);
	assert_true(difference_error(&d) == 1);
	c->differing_floats = 2;
	c->zero_signs = c->flushed = 1;
	assert_int_equal(comparison_float_level(c), FLOAT_LEVEL_DENORMALS_ONLY);
	c->flushed = 0;
	c->nan_payloads = 1;
	assert_int_equal(comparison_float_level(c), FLOAT_LEVEL_BITS_ONLY);
}

static void one_step_is_rounding_in_a_channel_but_not_in_an_integer(void **state)
{
	const struct difference one_step = off_by(&channel, 1, 1. / 255),
				others[] = {off_by(&channel, 9, 9. / 255),
					    off_by(&integer, 1, 1. / 255),
					    off_by(&integer, 1, 1e-9)};

	(void)state;
	assert_true(difference_is_slight(&one_step));
	assert_false(difference_is_beyond_rounding(&one_step));
	for (size_t i = 0; i < COUNT_OF(others); i++) {
		assert_false(difference_is_slight(&others[i]));
		assert_true(difference_is_beyond_rounding(&others[i]));
		assert_true(difference_error(&others[i]) >= SEVERITY_SUBSTANTIAL);
	}
}

static void unknown_values_have_no_size(void **state)
{
	const struct difference unknown = {.unmeasured = &(struct unmeasured){0}};
	const struct difference *cases[] = {&unknown, NULL};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_true(difference_error(cases[i]) == 0);
		assert_false(difference_is_slight(cases[i]));
		assert_false(difference_is_beyond_rounding(cases[i]));
	}
}

static void far_worse_takes_a_factor_of_ten_or_a_new_nan(void **state)
{
	struct difference nan = off_by(&single, 0, 0);
	struct severity base = severity_of(off_by(&single, MANY_ULP, 1e-3));

	(void)state;
	nan.comparison.new_nan = 1;
	assert_false(severity_is_far_worse(severity_of(off_by(&single, MANY_ULP, 9e-3)), base));
	assert_true(severity_is_far_worse(severity_of(off_by(&single, MANY_ULP, 11e-3)), base));
	assert_true(severity_is_far_worse(severity_of(nan), base));
	assert_false(severity_is_far_worse(severity_of(nan), severity_of(nan)));
	assert_true(severity_is_large(severity_of(nan)));
	assert_false(severity_is_slight(severity_of(nan)));
	/* A few ULP are never far worse, however little the other error is. */
	assert_false(severity_is_far_worse(severity_of(off_by(&single, 16, 1e-6)),
					   severity_of(off_by(&single, 1, 1e-12))));
}

static bool is_rounding_beside(double rest, double original)
{
	const struct difference a = off_by(&single, MANY_ULP, rest),
				b = off_by(&single, MANY_ULP, original);

	return difference_is_rounding_beside(&a, original ? &b : NULL);
}

static void a_rest_must_be_small_in_itself_and_beside_the_original(void **state)
{
	(void)state;
	assert_true(is_rounding_beside(9e-4, 1));
	assert_false(is_rounding_beside(1e-3, 1));
	assert_true(is_rounding_beside(9e-6, 1e-3));
	assert_false(is_rounding_beside(2e-5, 1e-3));
	assert_false(is_rounding_beside(1e-12, 1e-6));
	assert_true(is_rounding_beside(1e-6, 0));
	assert_false(is_rounding_beside(1e-5, 0));
}

static void stats_are_ordered_by_kind_and_then_by_size(void **state)
{
	const struct difference_stats rising[] = {
		{0},
		{.differs = true},
		{true, true, .max_of_peak = 1e-6, .max_ulp = 8},
		{true, true, .max_of_peak = 1e-6, .max_ulp = 9},
		{true, true, .max_of_peak = 2, .max_ulp = 1},
		{true, true, .lost = 1},
		{true, true, .new_inf = 1},
		{true, true, .new_nan = 1},
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(rising); i++)
		for (size_t j = 0; j < COUNT_OF(rising); j++)
			assert_int_equal(difference_stats_exceed(&rising[i], &rising[j]), i > j);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(floats_fall_between_the_marks),
		cmocka_unit_test(some_floats_are_off_the_scale),
		cmocka_unit_test(one_step_is_rounding_in_a_channel_but_not_in_an_integer),
		cmocka_unit_test(unknown_values_have_no_size),
		cmocka_unit_test(far_worse_takes_a_factor_of_ten_or_a_new_nan),
		cmocka_unit_test(a_rest_must_be_small_in_itself_and_beside_the_original),
		cmocka_unit_test(stats_are_ordered_by_kind_and_then_by_size),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
