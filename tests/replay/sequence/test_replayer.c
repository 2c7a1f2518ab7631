/* Captures that no recording here would give: the sample, amended, on the default device. */
#include "tests/support/capture.h"

#include "replay/sequence/replayer.h"

#define PATH "amended.db"
#define LAUNCH_0 2

static struct arena arena;
static struct catalog catalog;
static struct reader *sample;
static struct writer *writer;

static int load_catalog(void **state)
{
	return catalog_load(&catalog, NULL, &arena, &err) < 0 ||
	       sample_write("sample.db", &err) < 0 || !(sample = reader_open("sample.db", &err));
}

static int free_catalog(void **state)
{
	reader_close(sample);
	arena_free(&arena);
	return 0;
}

static int begin_amending(void **state)
{
	unlink(PATH);
	return sample_write(PATH, &err) < 0 || !(writer = writer_reopen(PATH, &err));
}

static struct command first_launch(void)
{
	struct command command;

	assert_done(reader_command(sample, LAUNCH_0, &command, &arena, &err));
	return command;
}

static void amend(enum record_kind kind, const void *record)
{
	assert_done(writer_put(writer, kind, record, &err));
}

/* Replays launch 0, and returns its verdict or -1. The reason or the error is left in `err`. */
static int replay(const struct side *side)
{
	struct replay_settings settings = {&catalog, side, &(struct selection){0},
					   .compare_options =
						   &(struct compare_options){.rules = NULL}};
	struct launch_result result;

	assert_done(writer_close(writer, NULL, &err));

	struct reader *reader = reader_open(PATH, &err);
	assert_non_null(reader);

	struct replayer *replayer = replayer_open(reader, &settings, &err);
	int found = replayer ? replayer_next(replayer, &result, &arena, &err) : -1;
	if (found > 0 && result.reason)
		error_set(&err, "%s", result.reason);
	replayer_close(replayer);
	reader_close(reader);
	return found > 0 ? (int)result.verdict : -1;
}

#define assert_replay(verdict, words) \
	do { \
		assert_int_equal(replay(&(struct side){0}), verdict); \
		assert_error(words); \
	} while (0)

static struct command differing_launch(void)
{
	struct command command = first_launch();

	command.accesses[0].after = command.accesses[0].before;
	return command;
}

static void the_sample_is_identical(void **state)
{
	assert_replay(VERDICT_IDENTICAL, "");
}

static void another_result_diverges(void **state)
{
	struct command command = differing_launch();

	amend(RECORD_COMMAND, &command);
	assert_replay(VERDICT_DIVERGED, "");
}

static void a_doubtful_difference_is_skipped(void **state)
{
	struct command command = differing_launch();

	command.doubt = "another queue was busy";
	amend(RECORD_COMMAND, &command);
	assert_replay(VERDICT_SKIPPED, command.doubt);
}

static void an_unfinished_launch_is_no_pass(void **state)
{
	struct command command = first_launch();

	command.state = STATE_UNFINISHED;
	command.accesses[0].after = (struct content){0};
	amend(RECORD_COMMAND, &command);
	assert_replay(VERDICT_SKIPPED, "no result");
}

static void an_enormous_buffer_is_not_allocated(void **state)
{
	struct command command = first_launch();
	uint64_t size = CONTENT_MAX_SIZE;

	command.arguments[0].size = size;
	command.accesses[0].region = region_range(0, size);
	command.accesses[0].before.size = command.accesses[0].after.size = size;
	amend(RECORD_MEMORY, &(struct memory){.id = 1, .size = size});
	amend(RECORD_COMMAND, &command);
	assert_replay(VERDICT_SKIPPED, "it needs");
}

static void missing_data_is_an_error(void **state)
{
	struct command command = first_launch();

	command.accesses[0].before.digest.bytes[0] ^= 1;
	amend(RECORD_COMMAND, &command);
	assert_replay(-1, PATH);
}

static void make_first_build_a_binary(uint64_t origin)
{
	amend(RECORD_BUILD, &(struct build){1,
					    1,
					    1,
					    STEP_LOAD,
					    FORM_BINARY,
					    {"code", 4},
					    .directory = "/",
					    .origin = origin});
}

static void a_foreign_binary_is_skipped(void **state)
{
	make_first_build_a_binary(0);
	assert_replay(VERDICT_SKIPPED, "binary for another device");
}

static void a_foreign_binary_is_built_from_its_origin(void **state)
{
	struct build origin = *reader_build(sample, 1, &err);

	origin.id = 3;
	amend(RECORD_BUILD, &origin);
	make_first_build_a_binary(origin.id);
	assert_replay(VERDICT_IDENTICAL, "");
}

static void a_circle_of_builds_is_an_error(void **state)
{
	make_first_build_a_binary(2);
	assert_replay(-1, "made from itself");
}

static void a_missing_extension_is_no_failure(void **state)
{
	static const char source[] = "#error needs cl_sample_magic\n";
	struct device device = *reader_device(sample, 1, &err);
	struct build build = *reader_build(sample, 1, &err);

	device.extensions = "cl_sample_magic";
	build.code = (struct bytes){source, strlen(source)};
	amend(RECORD_DEVICE, &device);
	amend(RECORD_BUILD, &build);
	assert_replay(VERDICT_SKIPPED, "lacks cl_sample_magic");
}

static void new_flags_reach_the_compile_step(void **state)
{
	struct side side = {0};

	assert_true(flags_parse(&side.added, "-cl-fast-relaxed-math -Dget_global_id=get_group_id",
				&arena));
	assert_int_equal(replay(&side), VERDICT_DIVERGED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(the_sample_is_identical, begin_amending),
		cmocka_unit_test_setup(another_result_diverges, begin_amending),
		cmocka_unit_test_setup(a_doubtful_difference_is_skipped, begin_amending),
		cmocka_unit_test_setup(an_unfinished_launch_is_no_pass, begin_amending),
		cmocka_unit_test_setup(an_enormous_buffer_is_not_allocated, begin_amending),
		cmocka_unit_test_setup(missing_data_is_an_error, begin_amending),
		cmocka_unit_test_setup(a_foreign_binary_is_skipped, begin_amending),
		cmocka_unit_test_setup(a_foreign_binary_is_built_from_its_origin, begin_amending),
		cmocka_unit_test_setup(a_circle_of_builds_is_an_error, begin_amending),
		cmocka_unit_test_setup(a_missing_extension_is_no_failure, begin_amending),
		cmocka_unit_test_setup(new_flags_reach_the_compile_step, begin_amending),
	};

	return cmocka_run_group_tests(tests, load_catalog, free_catalog);
}
