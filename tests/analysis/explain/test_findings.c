/* Which of explain's findings leads. */
#include "tests/support/unit.h"

#include "analysis/explain/decide/finding.h"

static struct difference off_by(uint64_t steps, double of_peak)
{
	static const struct type single = {.kind = TYPE_FLOAT, .size = 4};

	return (struct difference){.comparison = {.first.leaf = &single,
						  .worst.leaf = &single,
						  .max_ulp = steps,
						  .peak = 1,
						  .max_of_peak = of_peak}};
}

static void what_is_proven_and_grave_leads(void **state)
{
	const struct difference tiny = off_by(1, 1e-7), gross = off_by(9999, 0.3);
	struct finding in_order[] = {
		{CAUSE_MISSING_SYNC, .launch = 9},
		{CAUSE_DATA_RACE, .launch = 8},
		/* The earliest of a cause leads, if any launch shows that cause to be grave. */
		{CAUSE_BUILD_FLAG, .launch = 6, .difference = &tiny},
		{CAUSE_BUILD_FLAG, .launch = 7, .difference = &gross},
		{CAUSE_MISCOMPILE, GRADE_POSSIBLE, .launch = 4, .difference = &gross},
		{CAUSE_UNEXPLAINED, GRADE_POSSIBLE, .launch = 5, .difference = &gross},
		{CAUSE_CONTRACTION, .launch = 3, .difference = &tiny},
		{CAUSE_MATH_ACCURACY, GRADE_POSSIBLE, .launch = 1, .difference = &tiny},
		{CAUSE_UNEXPLAINED, GRADE_POSSIBLE, .launch = 2, .difference = &tiny},
		{CAUSE_OUT_OF_BOUNDS, GRADE_LATENT, .launch = 0},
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
		cmocka_unit_test(what_is_proven_and_grave_leads),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
