/* Which of explain's findings leads, and what counts as a slight effect. */
#include "tests/support/unit.h"

#include "analysis/explain/finding.h"

static const struct type single = {.kind = TYPE_FLOAT, .size = 4},
			 half = {.kind = TYPE_FLOAT, .size = 2},
			 channel = {.kind = TYPE_UNSIGNED, .size = 1, .normalized = true},
			 integer = {.kind = TYPE_UNSIGNED, .size = 1};

static struct difference off_by(const struct type *leaf, uint64_t steps, double of_peak)
{
	return (struct difference){.comparison = {.differing_exact = leaf == &integer,
						  .first.leaf = leaf,
						  .worst.leaf = leaf,
						  .max_ulp = steps,
						  .peak = 1,
						  .max_of_peak = of_peak}};
}

static void one_step_of_a_coarse_type_is_rounding(void **state)
{
	const struct difference slight[] = {off_by(&channel, 1, 1. / 255), off_by(&half, 1, 1e-3),
					    off_by(&single, 2, 2e-7)},
				grave[] = {off_by(&channel, 9, 9. / 255), off_by(&half, 40, 4e-2),
					   off_by(&integer, 1, 1. / 255)};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(slight); i++) {
		assert_true(difference_is_slight(&slight[i]));
		assert_false(difference_is_beyond_rounding(&slight[i]));
		assert_false(difference_is_slight(&grave[i]));
		assert_true(difference_is_beyond_rounding(&grave[i]));
	}
}

static void what_is_proven_and_grave_leads(void **state)
{
	const struct difference tiny = off_by(&single, 1, 1e-7), gross = off_by(&single, 9999, 0.3);
	struct finding in_order[] = {
		{CAUSE_MISSING_SYNC, .launch = 9},
		{CAUSE_DATA_RACE, .launch = 8},
		/* The earliest of a cause leads, if any launch shows that cause to be grave. */
		{CAUSE_BUILD_FLAG, .launch = 6, .difference = &tiny},
		{CAUSE_BUILD_FLAG, .launch = 7, .difference = &gross},
		{CAUSE_MISCOMPILE, .launch = 4, .is_guess = true, .difference = &gross},
		{CAUSE_UNEXPLAINED, .launch = 5, .difference = &gross},
		{CAUSE_CONTRACTION, .launch = 3, .difference = &tiny},
		{CAUSE_MATH_ACCURACY, .launch = 1, .is_guess = true, .difference = &tiny},
		{CAUSE_UNEXPLAINED, .launch = 2, .difference = &tiny},
		{CAUSE_OUT_OF_BOUNDS, .launch = 0, .is_latent = true},
	};
	struct findings findings = {0};
	SCOPED_ARENA(arena);

	(void)state;
	for (size_t i = COUNT_OF(in_order); i--;)
		findings_append(&findings, &in_order[i], &arena);
	findings_sort(&findings);
	for (size_t i = 0; i < COUNT_OF(in_order); i++)
		assert_ptr_equal(findings.items[i], &in_order[i]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_step_of_a_coarse_type_is_rounding),
		cmocka_unit_test(what_is_proven_and_grave_leads),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
