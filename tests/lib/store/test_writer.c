/* The life of a capture file: creation, commits, limits, kills and reopening. */
#include "tests/support/capture.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "lib/store/database.h"

#define PATH "writer.db"
#define SIZE KIB(200)

static char data[SIZE];

/* One host write of fresh noise. */
static int put_transfer(struct writer *writer, uint64_t id)
{
	const struct memory memory = {.id = id, .context = 1, .size = SIZE};
	struct access access = {id, ACCESS_WRITE, region_range(0, SIZE)};
	const struct command command = {
		.id = id,
		.kind = COMMAND_WRITE,
		.call = "clEnqueueWriteBuffer",
		.state = STATE_DONE,
		.launch.number = -1,
		.accesses = &access,
		.access_count = 1,
	};
	uint64_t seed = id << 32;

	fill_with_noise(data, SIZE, &seed);
	if (put_content(writer, data, SIZE, &access.after, &err) < 0 ||
	    writer_put(writer, RECORD_MEMORY, &memory, &err) < 0)
		return -1;
	return writer_put(writer, RECORD_COMMAND, &command, &err);
}

/* Returns how many were committed. */
static uint64_t write_until_failure(struct writer *writer)
{
	uint64_t id = 1;

	while (put_transfer(writer, id) == 0 && writer_commit(writer, &err) == 0)
		assert_true(id++ < 1000);
	return id - 1;
}

static void assert_run(enum run_state state, uint64_t commands, const char *reason)
{
	struct reader *reader = open_capture(PATH, NULL);
	const struct run *run = reader_run(reader);

	assert_int_equal(run->state, state);
	assert_int_equal(run->command_count, commands);
	assert_string_equal(run->stop_reason ? run->stop_reason : "", reason);
	reader_close(reader);
}

static void is_private_and_never_overwrites(void **state)
{
	struct stat info;

	umask(0);
	assert_done(writer_close(create_capture(PATH, 0), NULL, &err));
	assert_int_equal(stat(PATH, &info), 0);
	assert_int_equal(info.st_mode & 0777, 0600);
	assert_null(writer_create(PATH, &sample_run, (struct writer_options){0}, &err));
	assert_int_equal(errno, EEXIST);
	assert_null(writer_create("absent/a.db", &sample_run, (struct writer_options){0}, &err));
	assert_error("absent/a.db: No such file");
	assert_run(RUN_SEALED, 0, "");
}

static void special_names_are_plain_files(void **state)
{
	static const char *const names[] = {":memory:", "file:x?mode=memory", "it's 100%"};

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		assert_done(sample_write(names[i], &err));
		reader_close(open_capture(names[i], NULL));
	}
}

static void a_reader_sees_commits_and_holds_up_nothing(void **state)
{
	struct writer *writer = create_capture(PATH, 0);
	struct reader *reader = open_capture(PATH, NULL);

	assert_done(put_transfer(writer, 1));
	assert_run(RUN_OPEN, 0, "");
	assert_done(writer_commit(writer, &err));
	assert_run(RUN_OPEN, 1, "");
	assert_done(writer_close(writer, "asked to", &err));
	assert_run(RUN_STOPPED, 1, "asked to");
	reader_close(reader);
}

static void a_command_is_replaced_with_its_lists(void **state)
{
	struct command command;
	SCOPED_ARENA(arena);

	unlink(PATH);
	assert_done(sample_write(PATH, &err));

	struct reader *reader = open_capture(PATH, NULL);
	assert_int_equal(reader_next_launch(reader, 0, &command, &arena, &err), 1);
	reader_close(reader);

	struct writer *writer = writer_reopen(PATH, &err);
	command.state = STATE_FAILED;
	command.wait_count = 0;
	assert_done(writer_put(writer, RECORD_COMMAND, &command, &err));
	assert_done(writer_put(writer, RECORD_COMMAND, &command, &err));
	assert_done(put_transfer(writer, 4));
	writer_run(writer)->ending = "killed by SIGSEGV";
	assert_done(writer_close(writer, NULL, &err));

	reader = open_capture(PATH, NULL);
	assert_int_equal(reader_run(reader)->launch_count, SAMPLE_LAUNCHES - 1);
	assert_string_equal(reader_run(reader)->ending, "killed by SIGSEGV");
	assert_int_equal(reader_next_launch(reader, 0, &command, &arena, &err), 1);
	assert_int_equal(command.state, STATE_FAILED);
	assert_int_equal(command.wait_count, 0);
	reader_close(reader);
	assert_run(RUN_SEALED, 5, "");
}

static void stops_within_its_size_limit(void **state)
{
	static const struct {
		uint64_t size;
		const char *reason;
	} limits[] = {
		{KIB(300), "reached its size limit of 300 KiB"},
		{MIB(3), "reached its size limit of 3 MiB"},
		{MIB(64), "reached its size limit of 64 MiB"},
	};

	for (size_t i = 0; i < COUNT_OF(limits); i++) {
		struct writer *writer = create_capture(PATH, limits[i].size);
		uint64_t committed = write_until_failure(writer);

		assert_error(limits[i].reason);
		assert_int_equal(put_transfer(writer, 1000), -1);
		assert_int_equal(writer_close(writer, NULL, &err), -1);
		assert_in_range(file_size(PATH), limits[i].size * 2 / 3, limits[i].size);
		assert_run(RUN_STOPPED, committed, limits[i].reason);
	}
}

static int64_t page_size(void)
{
	CLEANUP(database_close) struct database database = {0};
	int64_t size = 0;

	assert_done(database_open(&database, PATH, SQLITE_OPEN_READONLY, &err));
	assert_done(database_integer(&database, "PRAGMA page_size", &size, &err));
	return size;
}

static void starts_small_and_takes_large_pages_as_it_grows(void **state)
{
	struct writer *writer = create_capture(PATH, 0);
	struct reader *reader = open_capture(PATH, NULL);
	struct check_totals totals;

	assert_in_range(file_size(PATH), KIB(16), KIB(48));
	for (uint64_t id = 1; id <= 50; id++)
		assert_done(put_transfer(writer, id));
	assert_done(writer_close(writer, NULL, &err));
	assert_int_equal(page_size(), KIB(64));
	assert_run(RUN_SEALED, 50, "");
	/* A reader from before the change carries on. */
	assert_done(check_capture(reader, &totals, NULL, NULL, &err));
	assert_true(totals.bytes >= 50 * SIZE);
	reader_close(reader);
}

/* Writes fail here as they do when something else fills the disk. */
static void keeps_its_commits_when_writing_fails(void **state)
{
	struct writer *writer = create_capture(PATH, 0);
	struct rlimit before;

	signal(SIGXFSZ, SIG_IGN);
	getrlimit(RLIMIT_FSIZE, &before);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){MIB(8) + 100, before.rlim_max});

	uint64_t committed = write_until_failure(writer);
	assert_int_equal(writer_close(writer, NULL, &err), -1);
	setrlimit(RLIMIT_FSIZE, &before);
	assert_true(committed > 5);
	assert_run(RUN_STOPPED, committed, strerror(EFBIG));
	assert_int_equal(access(PATH "-journal", F_OK), -1);
}

static void a_kill_loses_only_what_was_not_committed(void **state)
{
	pid_t child = fork();

	if (!child) {
		struct writer *writer = create_capture(PATH, 0);

		/* More than SQLite's cache holds, so that the file itself is half written. */
		for (uint64_t id = 1; id < 180; id++)
			if (put_transfer(writer, id) == 0 && id == 30)
				writer_commit(writer, &err);
		raise(SIGKILL);
	}
	assert_int_equal(waitpid(child, NULL, 0), child);
	assert_true(file_size(PATH) > MIB(16));
	assert_run(RUN_OPEN, 30, "");
	assert_true(file_size(PATH) < MIB(10));
	assert_int_equal(access(PATH "-journal", F_OK), -1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(is_private_and_never_overwrites),
		cmocka_unit_test(special_names_are_plain_files),
		cmocka_unit_test(a_reader_sees_commits_and_holds_up_nothing),
		cmocka_unit_test(a_command_is_replaced_with_its_lists),
		cmocka_unit_test(stops_within_its_size_limit),
		cmocka_unit_test(starts_small_and_takes_large_pages_as_it_grows),
		cmocka_unit_test(keeps_its_commits_when_writing_fails),
		cmocka_unit_test(a_kill_loses_only_what_was_not_committed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
