/* How sure a finding is, given what the capture shows of a launch's reads and writes. */
#include "tests/support/unit.h"

#include <string.h>

#include "lib/driver/driver.h"
#include "tests/support/script.h"

#define WORDS (2 * CHUNK_SIZE / 4)
#define SIZE (4 * WORDS)

static uint32_t contents[WORDS];
static uint64_t buffer;

/* Queues 1 and 2 are in order. */
static void begin(enum run_mode mode)
{
	script_begin(mode);
	script_queue(false);
	script_queue(false);
	buffer = script_memory((struct memory){.size = SIZE});
	for (size_t i = 0; i < WORDS; i++)
		contents[i] = i + 1;
}

/* Changes every `step`th word of a range, in its lowest byte. */
static struct access changing(size_t first, size_t end, size_t step)
{
	static uint32_t before[WORDS];

	memcpy(before, contents, SIZE);
	for (size_t i = first; i < end; i += step)
		contents[i] ^= 0x55;
	return script_change(buffer, before, contents, SIZE);
}

static struct access unchanged(void)
{
	return changing(0, 0, 1);
}

/* A buffer of the launch's own. */
static struct access result(bool changes)
{
	return script_change(script_memory((struct memory){.size = 4}), "old",
			     changes ? "new" : "old", 4);
}

static void launch(enum script_kernel kernel, uint64_t queue, struct access access)
{
	script_launch(kernel, queue, access, result(true), 0);
}

static void transfer(enum command_kind kind, uint64_t queue, size_t first, size_t end)
{
	uint64_t event =
		script_transfer(kind, queue, buffer, region_range(4 * first, 4 * (end - first)), 0);

	if (kind == COMMAND_READ)
		script_command((struct command){
			.kind = COMMAND_WAIT, .waits = &(struct wait){event}, .wait_count = 1});
}

static const struct order_finding *assert_finds(enum order_doubt doubt)
{
	const struct order_report *report = script_check(ORDER_EVERYTHING);

	assert_int_equal(report->count, 1);
	assert_string_equal(order_doubt_names[report->findings[0].doubt], order_doubt_names[doubt]);
	return report->findings;
}

static void assert_finds_nothing(const char *note)
{
	const struct order_report *report = script_check(ORDER_EVERYTHING);

	assert_int_equal(report->count, 0);
	assert_int_equal(report->gaps.count, note != NULL);
	assert_true(!note || strstr(report->gaps.items[0], note));
}

static void two_readers_do_not_race(void **state)
{
	begin(MODE_FULL);
	launch(KERNEL_PLAIN, 1, unchanged());
	launch(KERNEL_PLAIN, 2, unchanged());
	transfer(COMMAND_READ, 2, 0, WORDS);
	assert_finds_nothing(NULL);
}

static void interleaved_writers_do_not_race(void **state)
{
	begin(MODE_FULL);
	launch(KERNEL_PLAIN, 1, changing(0, WORDS, 2));
	launch(KERNEL_PLAIN, 2, changing(1, WORDS, 2));
	assert_finds_nothing("different parts");
}

static void a_read_races_only_with_the_launch_that_changed_its_bytes(void **state)
{
	begin(MODE_FULL);
	for (size_t i = 0; i < 10; i++)
		launch(KERNEL_PLAIN, 1, changing(100 * i, 100 * i + 100, 1));
	transfer(COMMAND_READ, 2, 350, 360);

	const struct order_finding *finding = assert_finds(DOUBT_NONE);
	assert_int_equal(finding->first.launch, 3);
	assert_int_equal(finding->offset, 4 * 350);
}

static void const_proves_nothing(void **state)
{
	begin(MODE_FULL);
	launch(KERNEL_COPY, 1, changing(WORDS - 1, WORDS, 1));
	transfer(COMMAND_READ, 2, 0, WORDS);
	assert_int_equal(assert_finds(DOUBT_NONE)->offset, SIZE - 4);
}

/* The kernel reads the first word. */
static void only_the_bytes_that_a_kernel_reads_make_a_race_certain(void **state)
{
	for (size_t first = 0; first < 2; first++) {
		begin(MODE_FULL);
		transfer(COMMAND_WRITE, 1, first, WORDS - 1);
		launch(KERNEL_COPY, 2, unchanged());
		assert_finds(first ? DOUBT_BYTES_READ : DOUBT_NONE);

		begin(MODE_FULL);
		launch(KERNEL_PLAIN, 1, changing(first, WORDS, first ? 1 : 2));
		launch(KERNEL_COPY, 2, unchanged());
		assert_finds(first ? DOUBT_BYTES_READ : DOUBT_NONE);
	}
}

static void a_kernel_may_ignore_an_argument(void **state)
{
	begin(MODE_FULL);
	transfer(COMMAND_WRITE, 1, 0, WORDS);
	launch(KERNEL_IDLE, 2, unchanged());
	assert_finds(DOUBT_BYTES_READ);
}

static void a_launch_that_repeats_another_writes_the_same_values(void **state)
{
	begin(MODE_FULL);
	launch(KERNEL_PLAIN, 1, changing(0, WORDS, 1));
	launch(KERNEL_PLAIN, 2, unchanged());
	assert_finds(DOUBT_SAME_VALUES);
}

static void a_reader_with_no_new_result_is_known_by_its_const(void **state)
{
	begin(MODE_FULL);
	launch(KERNEL_IDLE, 1, changing(0, WORDS, 1));
	script_launch(KERNEL_PLAIN, 2, unchanged(), result(false), 0);
	assert_finds(DOUBT_SAME_VALUES);

	begin(MODE_FULL);
	launch(KERNEL_IDLE, 1, changing(0, WORDS, 1));
	script_launch(KERNEL_COPY, 2, unchanged(), result(false), 0);
	assert_finds(DOUBT_NONE);
}

static void two_uploads_of_the_same_values(void **state)
{
	begin(MODE_FULL);

	struct access access = {buffer, ACCESS_WRITE, region_range(0, SIZE),
				.after = unchanged().after};
	for (uint64_t queue = 1; queue <= 2; queue++)
		script_command((struct command){.kind = COMMAND_WRITE,
						.queue = queue,
						.accesses = &access,
						.access_count = 1});
	assert_finds(DOUBT_SAME_VALUES);
}

static void atomics_may_share_bytes(void **state)
{
	begin(MODE_FULL);
	launch(KERNEL_ATOMIC, 1, changing(0, 1, 1));
	launch(KERNEL_ATOMIC, 2, changing(0, 1, 1));
	assert_finds(DOUBT_ATOMICS);
}

static void a_certain_case_replaces_a_possible_one(void **state)
{
	begin(MODE_FULL);
	transfer(COMMAND_WRITE, 1, 1, 2);
	launch(KERNEL_COPY, 2, unchanged());
	transfer(COMMAND_WRITE, 1, 0, WORDS);
	assert_int_equal(assert_finds(DOUBT_NONE)->count, 1);
}

static void a_light_capture_tells_chunks_apart(void **state)
{
	begin(MODE_LIGHT);
	launch(KERNEL_PLAIN, 1, changing(0, 10, 1));
	transfer(COMMAND_READ, 2, WORDS / 2, WORDS);
	assert_finds_nothing(NULL);

	begin(MODE_LIGHT);
	launch(KERNEL_PLAIN, 1, changing(0, 10, 1));
	transfer(COMMAND_READ, 2, 20, 30);
	assert_finds(DOUBT_BYTES_WRITTEN);

	begin(MODE_LIGHT);
	launch(KERNEL_PLAIN, 1, changing(0, 10, 1));
	transfer(COMMAND_READ, 2, 0, WORDS / 2);
	assert_finds(DOUBT_NONE);
}

static void a_skipped_launch_may_have_written(void **state)
{
	begin(MODE_FULL);

	struct argument arguments[] = {{ARG_BUFFER, SIZE, .memory = buffer}, {ARG_OTHER}};
	script_command((struct command){
		.kind = COMMAND_LAUNCH,
		.queue = 1,
		.state = STATE_SKIPPED,
		.reason = "a pipe",
		.launch = {0, KERNEL_PLAIN, 1},
		.arguments = arguments,
		.argument_count = 2,
		.accesses = &(struct access){buffer, ACCESS_BOTH, region_range(0, SIZE)},
		.access_count = 1});
	transfer(COMMAND_READ, 2, 0, WORDS);
	assert_finds(DOUBT_BYTES_WRITTEN);
}

static void a_semaphore_may_give_order(void **state)
{
	begin(MODE_FULL);
	transfer(COMMAND_WRITE, 1, 0, WORDS);
	script_command((struct command){
		.kind = COMMAND_OTHER, .queue = 2, .call = "clEnqueueWaitSemaphoresKHR"});
	transfer(COMMAND_READ, 2, 0, WORDS);
	assert_finds(DOUBT_UNSEEN_WAIT);
}

static void a_refused_call_gives_no_order(void **state)
{
	begin(MODE_FULL);
	transfer(COMMAND_WRITE, 1, 0, WORDS);
	script_command((struct command){.kind = COMMAND_READ,
					.queue = 1,
					.blocking = true,
					.state = STATE_FAILED,
					.status = CL_INVALID_VALUE});
	transfer(COMMAND_READ, 2, 0, WORDS);
	assert_finds(DOUBT_NONE);
}

/* Returns a launch's finding, if any, while the first half of an SVM allocation is mapped. */
static const struct order_report *launch_on_mapped_svm(uint64_t flags, size_t first, size_t end)
{
	begin(MODE_FULL);
	buffer = script_memory((struct memory){.kind = MEMORY_SVM, .flags = flags, .size = SIZE});
	transfer(COMMAND_MAP, 1, 0, WORDS / 2);

	struct argument arguments[] = {{ARG_POINTER, SIZE, .memory = buffer}, {ARG_POINTER}};
	struct access access = changing(first, end, 1);
	script_command((struct command){.kind = COMMAND_LAUNCH,
					.queue = 1,
					.launch = {0, KERNEL_PLAIN, 1},
					.arguments = arguments,
					.argument_count = 2,
					.accesses = &access,
					.access_count = 1});
	return script_check(ORDER_EVERYTHING);
}

static void svm_is_mapped_by_region_or_not_at_all(void **state)
{
	assert_int_equal(launch_on_mapped_svm(0, 0, 1)->certain, 1);
	assert_int_equal(launch_on_mapped_svm(0, WORDS / 2, WORDS)->count, 0);
	assert_int_equal(launch_on_mapped_svm(CL_MEM_SVM_FINE_GRAIN_BUFFER, 0, 1)->count, 0);
}

static void one_launch_can_be_asked_about(void **state)
{
	for (int64_t asked = 0; asked < 3; asked++) {
		begin(MODE_FULL);
		for (uint64_t i = 0; i < 3; i++)
			launch(KERNEL_PLAIN, 1 + i % 2, changing(i / 2, i / 2 + 1, 1));
		assert_int_equal(script_check(asked)->certain, asked < 2);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(two_readers_do_not_race),
		cmocka_unit_test(interleaved_writers_do_not_race),
		cmocka_unit_test(a_read_races_only_with_the_launch_that_changed_its_bytes),
		cmocka_unit_test(const_proves_nothing),
		cmocka_unit_test(only_the_bytes_that_a_kernel_reads_make_a_race_certain),
		cmocka_unit_test(a_kernel_may_ignore_an_argument),
		cmocka_unit_test(a_launch_that_repeats_another_writes_the_same_values),
		cmocka_unit_test(a_reader_with_no_new_result_is_known_by_its_const),
		cmocka_unit_test(two_uploads_of_the_same_values),
		cmocka_unit_test(atomics_may_share_bytes),
		cmocka_unit_test(a_certain_case_replaces_a_possible_one),
		cmocka_unit_test(a_light_capture_tells_chunks_apart),
		cmocka_unit_test(a_skipped_launch_may_have_written),
		cmocka_unit_test(a_semaphore_may_give_order),
		cmocka_unit_test(a_refused_call_gives_no_order),
		cmocka_unit_test(svm_is_mapped_by_region_or_not_at_all),
		cmocka_unit_test(one_launch_can_be_asked_about),
	};

	return cmocka_run_group_tests(tests, NULL, script_free);
}
