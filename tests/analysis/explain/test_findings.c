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
		{CAUSE_MISCOMPILE, GRADE_POSSIBLE, .launch = 4, .difference = &gross},
		{CAUSE_UNEXPLAINED, GRADE_POSSIBLE, .launch = 5, .difference = &gross},
		{CAUSE_OUT_OF_BOUNDS, .launch = 1, .sides_agree = true},
		/* The earliest of a cause leads, if any launch shows that cause to be grave. */
		{CAUSE_BUILD_FLAG, .launch = 6, .difference = &tiny},
		{CAUSE_BUILD_FLAG, .launch = 7, .difference = &gross},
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

static void a_cause_comes_before_its_consequence(void **state)
{
	struct finding stray = {CAUSE_OUT_OF_BOUNDS, .launch = 2};
	struct finding size = {CAUSE_WORK_GROUP_SIZE, GRADE_LIKELY, .launch = 2,
			       .sides_agree = true};
	struct findings findings = {(struct finding *[]){&stray, &size}, 2};

	(void)state;
	findings_sort(&findings);
	assert_ptr_equal(findings.items[0], &size);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_is_proven_and_grave_leads),
		cmocka_unit_test(a_cause_comes_before_its_consequence),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
