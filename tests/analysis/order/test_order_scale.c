/*
 * Large applications of awkward shapes. The check counts its steps, and gives up with a note where
 * they are not linear, so these tests need no clock. Each application ends in one race, which must
 * be found.
 */
#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/support/script.h"

#define SLICE 16

static uint64_t length = 2000, memory;

static struct region slice(uint64_t index)
{
	return region_range(index * SLICE, SLICE);
}

static void await(uint64_t event)
{
	script_command((struct command){
		.kind = COMMAND_WAIT, .waits = &(struct wait){event}, .wait_count = 1});
}

static int begin(void **state)
{
	script_begin(MODE_FULL);
	memory = script_memory((struct memory){.size = length * SLICE});
	return 0;
}

/* `last` is the slice that was written last, and not waited for. */
static void assert_only_race_at(uint64_t last)
{
	uint64_t racer = script_transfer(COMMAND_FILL, script_queue(false), memory, slice(last), 0);
	const struct order_report *report = script_check(ORDER_EVERYTHING);

	/* Beyond this size, some shapes have more accesses than the history keeps. */
	if (length <= 100000)
		assert_int_equal(report->gaps.count, 0);
	assert_int_equal(report->count, 1);
	assert_int_equal(report->certain, 1);
	assert_int_equal(report->findings[0].second.command, racer);
	assert_int_equal(report->findings[0].count, 1);
}

static void wide_out_of_order_queue_half_awaited(void **state)
{
	uint64_t queue = script_queue(true);

	for (uint64_t i = 0; i < length; i++) {
		uint64_t event = script_transfer(COMMAND_WRITE, queue, memory, slice(i), 0);

		if (i % 2 == 0)
			await(event);
	}
	assert_only_race_at(length - 1);
}

static void queues_and_threads_in_a_ring(void **state)
{
	uint64_t count = length > 4000 ? 4000 : 200, event = 0;

	for (uint64_t i = 0; i < count; i++)
		script_queue(i % 2);
	for (uint64_t i = 0; i < length; i++) {
		script_thread = 1 + i % (count - 1);
		event = script_transfer(COMMAND_WRITE, 1 + i % count, memory, slice(i % 7), event);
		if (i % 3 == 0 && i + 7 < length)
			await(event);
	}
	assert_only_race_at((length - 1) % 7);
}

static void slices_and_then_the_whole(void **state)
{
	uint64_t uploads = script_queue(true), user = script_queue(false);
	uint64_t elsewhere = script_memory((struct memory){.size = SLICE});
	struct access copy[] = {{memory, ACCESS_READ, region_range(0, (length - 1) * SLICE)},
				{elsewhere, ACCESS_WRITE, slice(0)}};

	for (uint64_t i = 0; i < length / 2; i++)
		script_transfer(COMMAND_WRITE, uploads, memory, slice(i), 0);

	uint64_t marker =
		script_command((struct command){.kind = COMMAND_MARKER, .queue = uploads});
	for (uint64_t i = 0; i < length / 2; i++)
		script_command((struct command){.kind = COMMAND_COPY,
						.queue = user,
						.accesses = copy,
						.access_count = 2,
						.waits = &(struct wait){marker},
						.wait_count = !i});
	script_transfer(COMMAND_WRITE, user, memory, slice(length - 1), 0);
	assert_only_race_at(length - 1);
}

static void all_behind_one_user_event(void **state)
{
	uint64_t queue = script_queue(false);
	uint64_t gate = script_command((struct command){.kind = COMMAND_USER_EVENT});

	for (uint64_t i = 0; i < length; i++)
		script_transfer(COMMAND_WRITE, queue, memory, slice(i % 2), i ? 0 : gate);
	script_command((struct command){
		.kind = COMMAND_SET_EVENT, .waits = &(struct wait){gate}, .wait_count = 1});
	assert_only_race_at(1);
}

static void launches_on_two_queues(void **state)
{
	struct access accesses[3];

	for (size_t i = 0; i < COUNT_OF(accesses); i++)
		accesses[i] = script_change(script_memory((struct memory){.size = 4}), "old",
					    i ? "new" : "old", 4);
	script_queue(false);
	script_queue(false);
	for (uint64_t i = 0; i < length; i++)
		script_launch(KERNEL_COPY, 1 + i % 2, accesses[0], accesses[1 + i % 2], 0);
	script_transfer(COMMAND_WRITE, 1, memory, slice(0), 0);
	assert_only_race_at(0);
}

static void a_race_that_repeats_is_one_finding(void **state)
{
	uint64_t queue = script_queue(true);

	for (uint64_t i = 0; i < length; i++)
		script_transfer(COMMAND_WRITE, queue, memory, slice(i / 2), 0);

	const struct order_report *report = script_check(ORDER_EVERYTHING);
	assert_int_equal(report->count, 1);
	assert_int_equal(report->findings[0].count, length / 2);
}

static void a_queue_where_all_race_with_all(void **state)
{
	uint64_t queue = script_queue(true);

	for (uint64_t i = 0; i < length; i++)
		script_transfer(COMMAND_WRITE, queue, memory, slice(0), 0);

	const struct order_report *report = script_check(ORDER_EVERYTHING);
	assert_int_equal(report->count, 1);
	assert_int_equal(report->findings[0].count, length - 1);
}

/* Each kernel's race with the other thread's write is a finding of its own, which a lock excuses.
 */
static void possible_races_do_not_crowd_out_a_certain_one(void **state)
{
	struct access input =
		script_change(script_memory((struct memory){.size = 4}), "old", "old", 4);

	script_queue(false);
	script_queue(false);
	for (int i = 0; i < 1100; i++) {
		uint64_t output = script_memory((struct memory){.size = 4});
		char name[32];

		snprintf(name, sizeof name, "kernel%d", i);
		script_thread = 1;
		await(script_transfer(COMMAND_WRITE, 1, output, region_range(0, 4), 0));
		script_thread = 2;
		script_launch((enum script_kernel)script_new_kernel(name), 2, input,
			      script_change(output, "old", "new", 4), 0);
	}
	script_transfer(COMMAND_WRITE, 1, memory, slice(0), 0);
	script_transfer(COMMAND_FILL, 2, memory, slice(0), 0);

	const struct order_report *report = script_check(ORDER_EVERYTHING);
	assert_int_equal(report->count, 1001);
	assert_int_equal(report->certain, 1);
	assert_int_equal(report->findings[0].memory, memory);
}

int main(int argc, char **argv)
{
	const char *asked = getenv("CLDIVERGE_TEST_COMMANDS");
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(wide_out_of_order_queue_half_awaited, begin),
		cmocka_unit_test_setup(queues_and_threads_in_a_ring, begin),
		cmocka_unit_test_setup(slices_and_then_the_whole, begin),
		cmocka_unit_test_setup(all_behind_one_user_event, begin),
		cmocka_unit_test_setup(launches_on_two_queues, begin),
		cmocka_unit_test_setup(a_race_that_repeats_is_one_finding, begin),
		cmocka_unit_test_setup(a_queue_where_all_race_with_all, begin),
		cmocka_unit_test_setup(possible_races_do_not_crowd_out_a_certain_one, begin),
	};

	if (asked)
		length = strtoull(asked, NULL, 10);
	if (argc > 1)
		cmocka_set_test_filter(argv[1]);
	return cmocka_run_group_tests(tests, NULL, script_free);
}
