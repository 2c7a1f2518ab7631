/* Records come back from a capture as they went in. */
#include "tests/support/capture.h"

#include "lib/store/annotations.h"
#include "lib/store/failed_call.h"
#include "lib/store/reader_private.h"
#include "lib/store/schema.h"

#define PATH "records.db"

static void assert_same_bytes(struct bytes a, struct bytes b)
{
	assert_int_equal(!a.data, !b.data);
	assert_int_equal(a.size, b.size);
	if (a.size)
		assert_memory_equal(a.data, b.data, a.size);
}

static size_t field_size(const struct field *field)
{
	static const size_t sizes[] = {
		[FIELD_INTEGER] = sizeof(uint64_t),	[FIELD_ENUM] = sizeof(unsigned),
		[FIELD_TEXT] = sizeof(char *),		[FIELD_NAME] = sizeof(char *),
		[FIELD_BYTES] = sizeof(struct bytes),	[FIELD_FILE] = sizeof(struct bytes),
		[FIELD_DIGEST] = sizeof(struct digest),
	};

	return sizes[field->type];
}

static struct bytes value_of(const struct field *field, const void *record)
{
	if (field->type == FIELD_BYTES || field->type == FIELD_FILE)
		return MEMBER(struct bytes, record, field->offset);
	if (field->type != FIELD_TEXT && field->type != FIELD_NAME)
		return (struct bytes){(const char *)record + field->offset, field_size(field)};

	const char *text = MEMBER(const char *, record, field->offset);
	return (struct bytes){text, text ? strlen(text) : 0};
}

static void assert_same(const struct table *table, const void *a, const void *b)
{
	for (const struct field *field = table->fields; field->column; field++)
		assert_same_bytes(value_of(field, a), value_of(field, b));
	for (const struct list *list = table->lists; list->table; list++) {
		assert_int_equal(list_count(list, a), list_count(list, b));
		for (size_t i = 0; i < list_count(list, a); i++)
			assert_same(list->table, list_item(list, a, i), list_item(list, b, i));
	}
}

static void randomize_field(const struct field *field, void *record, uint64_t *seed,
			    struct arena *arena)
{
	/* The last two look like numbers to SQLite; only texts may have the first two. */
	static const char *const texts[] = {NULL, "a\n\033\xff", "", "größe", "007", "1e5"};
	size_t size = random_below(seed, 3) * random_below(seed, 3000);
	void *member = (char *)record + field->offset;

	if (field->type == FIELD_ENUM) {
		*(unsigned *)member = random_below(seed, word_index(field->words, NULL));
	} else if (field->type == FIELD_TEXT || field->type == FIELD_NAME) {
		size_t first = field->type == FIELD_NAME ? 2 : 0;

		*(const char **)member = texts[first + random_below(seed, COUNT_OF(texts) - first)];
	} else if (random_below(seed, 5) == 0) {
		return;
	} else if (field->type == FIELD_BYTES || field->type == FIELD_FILE) {
		void *bytes = arena_alloc(arena, size, 1);

		fill_with_noise(bytes, size, seed);
		*(struct bytes *)member = (struct bytes){bytes, size};
	} else {
		fill_with_noise(member, field_size(field), seed);
	}
}

static void randomize(const struct table *table, void *record, uint64_t *seed, struct arena *arena)
{
	for (const struct field *field = table->fields; field->column; field++)
		randomize_field(field, record, seed, arena);
	for (const struct list *list = table->lists; list->table; list++) {
		size_t count = MEMBER(size_t, record, list->count_offset) = random_below(seed, 5);

		MEMBER(void *, record, list->items_offset) =
			arena_alloc(arena, count, list->table->record_size);
		for (size_t i = 0; i < count; i++)
			randomize(list->table, list_item(list, record, i), seed, arena);
	}
}

static void random_records_survive_storing_and_copying(void **state)
{
	struct database database;
	struct rows rows = {.database = &database};
	uint64_t seed = 1;

	assert_done(database_open(&database, "random.db",
				  SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, &err));
	assert_done(database_exec(&database, "PRAGMA synchronous = OFF", &err));
	assert_done(schema_create(&database, FORMAT_CURRENT, &err));
	for (uint64_t trial = 0; trial < 400; trial++) {
		const struct table *table = tables[trial % RECORD_KINDS];
		SCOPED_ARENA(arena);
		void *record = arena_alloc(&arena, 1, table->record_size);
		void *read = arena_alloc(&arena, 1, table->record_size);

		randomize(table, record, &seed, &arena);
		/* Few ids, so that most records replace one with other lists. */
		uint64_t id = *(uint64_t *)record = 1 + random_below(&seed, 3);
		assert_done(rows_erase(&rows, table, id, &err));
		assert_done(rows_insert(&rows, table, record, &err));
		assert_int_equal(rows_select(&rows, table, id, read, &arena, &err), 1);
		assert_same(table, record, read);
		assert_same(table, record, record_copy(table->index, record, &arena));
	}
	rows_free(&rows);
	database_close(&database);
}

/* Older formats are read by stopping at the first column or list that is too new for them. */
static void newer_columns_come_last(void **state)
{
	for (size_t i = 0; i < TABLE_COUNT; i++) {
		unsigned since = 0;

		for (const struct field *field = tables[i]->fields; field->column; field++) {
			assert_in_range(field->since, since, FORMAT_CURRENT);
			since = field->since;
		}
		since = 0;
		for (const struct list *list = tables[i]->lists; list->table; list++) {
			assert_in_range(list->table->since, since, FORMAT_CURRENT);
			since = list->table->since;
		}
	}
}

/* A member that no column describes would be lost silently. */
static void columns_cover_every_member(void **state)
{
	for (size_t i = 0; i < TABLE_COUNT; i++) {
		bool covered[1024] = {0};
		size_t gap = 0;

		for (const struct field *field = tables[i]->fields; field->column; field++)
			for (size_t at = 0; at < field_size(field); at++)
				assert_true(covered[field->offset + at] ^= true);
		for (const struct list *list = tables[i]->lists; list->table; list++) {
			memset(covered + list->items_offset, true, sizeof(void *));
			memset(covered + list->count_offset, true, sizeof(size_t));
		}
		/* Padding follows an enumeration, and is shorter than any other member. */
		for (size_t at = 0; at < tables[i]->record_size; at++) {
			gap = covered[at] ? 0 : gap + 1;
			assert_true(gap <= sizeof(unsigned));
		}
	}
}

static void the_sample_reads_back(void **state)
{
	struct writer *writer = create_capture(PATH, 0);
	const struct sample_record *records = sample_records(writer, &err), *at;
	struct check_totals totals;

	for (at = records; at->record; at++)
		assert_done(writer_put(writer, at->kind, at->record, &err));
	assert_done(writer_close(writer, NULL, &err));

	struct reader *reader = open_capture(PATH, &totals);
	assert_int_equal(totals.records, 1 + at - records);
	assert_int_equal(reader_run(reader)->launch_count, SAMPLE_LAUNCHES);
	assert_string_equal(reader_run(reader)->variables[0].name, sample_run.variables[0].name);
	for (at = records; at->record; at++) {
		SCOPED_ARENA(arena);
		void *read = arena_alloc(&arena, 1, tables[at->kind]->record_size);

		assert_done(
			reader_load(reader, at->kind, record_id(at->record), read, &arena, &err));
		assert_same(tables[at->kind], at->record, read);
	}
	assert_null(reader_kernel(reader, 99, &err));
	assert_error("kernel 99 is missing");
	reader_close(reader);
}

/* Adds a record to the sample, and says what `check` makes of the capture. */
static int check_with(enum record_kind kind, const void *record)
{
	struct writer *writer = writer_reopen(PATH, &err);
	struct check_totals totals;

	assert_done(writer_put(writer, kind, record, &err));
	assert_done(writer_close(writer, NULL, &err));

	struct reader *reader = reader_open(PATH, &err);
	int result = reader ? check_capture(reader, &totals, NULL, NULL, &err) : -1;
	reader_close(reader);
	return result;
}

static void annotations_must_fit_the_commands(void **state)
{
	struct frame frame = {"/opt/solver", {"\x12\x34", 2}, 0x1f00, "main", "solver.c", 7};
	struct failed_call failure = {.id = 1, .call = "clFinish", .status = -5, .site = 1};
	struct stored_fact fact = {1, 9, 1, "varies", NULL, ANSWER_YES};
	struct command launch;
	SCOPED_ARENA(arena);

	unlink(PATH);
	assert_done(sample_write(PATH, &err));
	assert_int_equal(check_with(RECORD_FAILED_CALL, &failure), -1);
	assert_error("site 1 is missing");
	assert_done(check_with(RECORD_SITE, &(struct call_site){1, &frame, 1}));

	assert_int_equal(check_with(RECORD_FACT, &fact), -1);
	assert_error("command 9 is missing");
	fact.command = 2;
	assert_done(check_with(RECORD_FACT, &fact));

	struct reader *reader = open_capture(PATH, NULL);
	assert_int_equal(reader_next_launch(reader, 0, &launch, &arena, &err), 1);
	reader_close(reader);

	struct checkpoint checkpoint = {1, 4, launch.accesses[0].before};
	struct run_sample tail = {1, 2, 5, "the end of the run", &checkpoint, 1};
	assert_int_equal(check_with(RECORD_SAMPLE, &tail), -1);
	assert_error("a checkpoint does not fit its memory");
	checkpoint.offset = 0;
	assert_done(check_with(RECORD_SAMPLE, &tail));

	failure.id = 3;
	assert_int_equal(check_with(RECORD_FAILED_CALL, &failure), -1);
	assert_error("failed_call 2 is missing");
}

static int stop_at_second(void *seen, const struct launch_entry *entry)
{
	assert_int_equal(entry->number, (*(uint64_t *)seen)++);
	return entry->number == 1 ? 7 : 0;
}

static void launches_are_found_and_counted(void **state)
{
	uint64_t seen = 0;
	struct command command;
	SCOPED_ARENA(arena);

	assert_done(sample_write("sample.db", &err));

	struct reader *reader = open_capture("sample.db", NULL);
	assert_int_equal(reader_next_launch(reader, 2, &command, &arena, &err), 1);
	assert_int_equal(command.id, 4);
	assert_int_equal(reader_next_launch(reader, 3, &command, &arena, &err), 0);
	assert_int_equal(reader_next_launch(reader, UINT64_MAX, &command, &arena, &err), 0);
	assert_int_equal(reader_scan_launches(reader, stop_at_second, &seen, &err), 7);
	assert_int_equal(seen, 2);
	assert_int_equal(reader_count(reader, COMMAND_LAUNCH), SAMPLE_LAUNCHES);
	assert_int_equal(reader_count(reader, COMMAND_WRITE), 1);
	assert_int_equal(reader_count(reader, COMMAND_READ), 0);
	reader_close(reader);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_records_survive_storing_and_copying),
		cmocka_unit_test(newer_columns_come_last),
		cmocka_unit_test(columns_cover_every_member),
		cmocka_unit_test(the_sample_reads_back),
		cmocka_unit_test(annotations_must_fit_the_commands),
		cmocka_unit_test(launches_are_found_and_counted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
