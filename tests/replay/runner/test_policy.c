/* The time limits and retries that docs/replay.md promises. */
#include "tests/support/unit.h"

#include "lib/program/quirks.h"
#include "replay/runner/policy.h"

#define SECONDS(count) ((count)*NS_PER_S)

static uint64_t kernel_limit(const char *platform, uint64_t recorded_ns, uint64_t timeout_ns)
{
	struct target target = {.device.platform = platform};
	struct side side = {.timeout_ns = timeout_ns};

	return policy_kernel_limit(&(struct command){.duration_ns = recorded_ns},
				   &(struct setup){&target, &side});
}

static void a_kernels_limit_grows_with_its_recorded_duration(void **state)
{
	assert_int_equal(kernel_limit(PLATFORM_POCL, 0, 0), SECONDS(30));
	assert_int_equal(kernel_limit(PLATFORM_POCL, SECONDS(2), 0), SECONDS(30 + 2 * 20));
	assert_int_equal(kernel_limit(PLATFORM_OCLGRIND, SECONDS(2), 0), SECONDS(30 + 2 * 500));
}

static void an_absurd_duration_counts_as_an_hour(void **state)
{
	assert_int_equal(kernel_limit(PLATFORM_OCLGRIND, UINT64_MAX, 0), SECONDS(30 + 3600 * 500));
}

static void a_timeout_replaces_a_kernels_limit(void **state)
{
	assert_int_equal(kernel_limit(PLATFORM_OCLGRIND, SECONDS(2), 1), 1);
	assert_int_equal(kernel_limit(PLATFORM_POCL, 0, SECONDS(900)), SECONDS(900));
}

static void a_timeout_only_lengthens_a_compilers_limit(void **state)
{
	assert_int_equal(policy_compiler_limit(0, 0), SECONDS(300));
	assert_int_equal(policy_compiler_limit(SECONDS(1), 0), SECONDS(300));
	assert_int_equal(policy_compiler_limit(SECONDS(900), 0), SECONDS(900));
}

static void a_cutoff_only_shortens_a_compilers_limit(void **state)
{
	const uint64_t day = SECONDS(86400), cutoff = clock_ns() + day;

	assert_int_equal(policy_compiler_limit(0, cutoff), SECONDS(300));
	assert_in_range(policy_compiler_limit(2 * day, cutoff), day / 2, day);
	/* A cutoff in the past must not wrap around. */
	assert_int_equal(policy_compiler_limit(day, 1), 1);
}

static int needs_retry(enum outcome_kind kind, bool is_suspect)
{
	struct execution execution = {.kind = kind, .is_suspect = is_suspect};
	struct error err;

	return policy_needs_retry(&(struct prepared_launch){0}, &execution, &err);
}

static void only_a_crash_in_a_suspect_worker_is_retried(void **state)
{
	assert_int_equal(needs_retry(OUTCOME_CRASHED, true), 1);
	assert_int_equal(needs_retry(OUTCOME_CRASHED, false), 0);
	assert_int_equal(needs_retry(OUTCOME_TIMED_OUT, true), 0);
	assert_int_equal(needs_retry(OUTCOME_REFUSED, true), 0);
	assert_int_equal(needs_retry(OUTCOME_DONE, true), 0);
}

/* Adds `count` executions, and returns whether the kernel is then given up. */
static bool gives_up_after(struct failure_streak *streak, unsigned count, enum outcome_kind kind)
{
	for (unsigned i = 0; i < count; i++)
		failure_streak_add(streak, &(struct execution){.kind = kind});
	return failure_streak_why_give_up(streak) != NULL;
}

static void a_kernel_is_given_up_after_failures_in_a_row(void **state)
{
	struct failure_streak hanging = {0}, crashing = {0};

	assert_false(gives_up_after(&hanging, 4, OUTCOME_TIMED_OUT));
	assert_false(gives_up_after(&hanging, 1, OUTCOME_DONE));
	assert_false(gives_up_after(&hanging, 4, OUTCOME_TIMED_OUT));
	assert_true(gives_up_after(&hanging, 1, OUTCOME_TIMED_OUT));

	assert_false(gives_up_after(&crashing, 49, OUTCOME_CRASHED));
	assert_true(gives_up_after(&crashing, 1, OUTCOME_CRASHED));
}

static void the_crash_before_a_retry_counts(void **state)
{
	struct failure_streak streak = {0};

	failure_streak_add(&streak, &(struct execution){.kind = OUTCOME_CRASHED, .is_retry = true});
	assert_int_equal(streak.crashes, 2);
	failure_streak_add(&streak, &(struct execution){.kind = OUTCOME_DONE, .is_retry = true});
	assert_int_equal(streak.crashes, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_kernels_limit_grows_with_its_recorded_duration),
		cmocka_unit_test(an_absurd_duration_counts_as_an_hour),
		cmocka_unit_test(a_timeout_replaces_a_kernels_limit),
		cmocka_unit_test(a_timeout_only_lengthens_a_compilers_limit),
		cmocka_unit_test(a_cutoff_only_shortens_a_compilers_limit),
		cmocka_unit_test(only_a_crash_in_a_suspect_worker_is_retried),
		cmocka_unit_test(a_kernel_is_given_up_after_failures_in_a_row),
		cmocka_unit_test(the_crash_before_a_retry_counts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
