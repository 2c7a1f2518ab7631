/* Scans the command table, and then the index of launches, through an SQL function. */
#include "lib/store/command_scan.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/store/reader_private.h"

#define MAX_INDEXED_LAUNCHES (1 << 21)
#define STATE_COUNT (STATE_SKIPPED + 1)

/* The number of launches and the sum of their checksums, which does not depend on their order. */
struct launch_totals {
	uint64_t count, sum;
	/* NULL, or the index to fill. */
	struct launch_index *launch_index;
};

static int add_launch(void *context, const struct launch_entry *entry)
{
	const uint64_t fields[] = {entry->number, entry->kernel, entry->state};
	struct launch_totals *totals = context;
	struct launch_index *launch_index = totals->launch_index;

	if (launch_index && launch_index->count == entry->number &&
	    launch_index->count < launch_index->capacity &&
	    entry->kernel < UINT32_MAX / STATE_COUNT)
		launch_index->entries[launch_index->count++] =
			(uint32_t)(entry->kernel * STATE_COUNT + entry->state);
	totals->count++;
	totals->sum += checksum_add(0, fields, sizeof fields);
	return 0;
}

/*
 * A scan passes each row to the SQL function visit_row(), which is much faster than sqlite3_step()
 * for each row. The query's parameter points to the scan. The query returns a row only to end
 * early.
 */
struct scan {
	/* A result other than 0 ends the scan. */
	int (*on_row)(struct scan *scan, sqlite3_value **row);
	struct reader *reader;
	struct error *err;
	int result;
	/* The id or the launch number of the previous row. */
	int64_t previous;
	int (*visit)(void *context, const struct launch_entry *entry);
	void *context;
	uint64_t rows;
};

/* The arguments of visit_row() after the scan. A scan of the index passes only the first three. */
enum column {
	LAUNCH,
	KERNEL,
	STATE,
	KIND,
	ID,
	THREAD,
	QUEUE,
	BLOCKING,
	MARKS
};

static void sql_visit_row(sqlite3_context *call, int count, sqlite3_value **values)
{
	struct scan *scan = count ? sqlite3_value_pointer(values[0], "scan") : NULL;

	if (!scan)
		return;
	scan->result = scan->on_row(scan, values + 1);
	if (scan->result)
		sqlite3_result_int(call, 1);
}

static int run_scan(struct scan *scan, const char *sql)
{
	CLEANUP(finalize_statement) sqlite3_stmt *stmt = NULL;
	struct database *database = &scan->reader->database;

	if (database_prepare(database, &stmt, sql, scan->err) < 0)
		return -1;
	sqlite3_bind_pointer(stmt, 1, scan, "scan", NULL);
	return database_step(database, stmt, scan->err) < 0 ? -1 : scan->result;
}

static uint64_t row_number(sqlite3_value **row, enum column column)
{
	return (uint64_t)sqlite3_value_int64(row[column]);
}

/* The index of the column's word in `words`. For speed, the `usual` word is tried first. */
static unsigned row_enum(sqlite3_value **row, enum column column, const char *const *words,
			 unsigned usual)
{
	const char *word = (const char *)sqlite3_value_text(row[column]);

	return word && strcmp(word, words[usual]) == 0 ? usual : word_index(words, word);
}

/* False if the row's state is not a known word. */
static bool read_entry(sqlite3_value **row, struct launch_entry *entry)
{
	*entry = (struct launch_entry){
		.number = row_number(row, LAUNCH),
		.kernel = row_number(row, KERNEL),
		.state = row_enum(row, STATE, command_state_names, STATE_DONE),
	};
	return command_state_names[entry->state] != NULL;
}

static int on_launch_row(struct scan *scan, sqlite3_value **row)
{
	struct launch_entry entry;

	if (!read_entry(row, &entry) || (int64_t)entry.number <= scan->previous)
		return fail_damaged(&scan->reader->database, scan->err,
				    "the index of launches is wrong");
	scan->previous = (int64_t)entry.number;
	return scan->visit(scan->context, &entry);
}

static int visit_indexed_launches(const struct launch_index *launch_index,
				  int (*visit)(void *context, const struct launch_entry *entry),
				  void *context)
{
	int result = 0;

	for (size_t i = 0; launch_index->entries && i < launch_index->count && !result; i++)
		result = visit(context,
			       &(struct launch_entry){i, launch_index->entries[i] / STATE_COUNT,
						      launch_index->entries[i] % STATE_COUNT});
	return result;
}

int reader_scan_launches(struct reader *reader,
			 int (*visit)(void *context, const struct launch_entry *entry),
			 void *context, struct error *err)
{
	const struct launch_index *launch_index = &reader->launch_index;

	if (launch_index->count && launch_index->count == reader->run->launch_count)
		return visit_indexed_launches(launch_index, visit, context);
	return run_scan(
		&(struct scan){on_launch_row, reader, err, .previous = -1, visit, context},
		"SELECT 1 FROM command INDEXED BY launch_order"
		" WHERE launch >= 0 AND visit_row(?, launch, kernel, state) ORDER BY launch");
}

static void add_to_stats(struct reader *reader, sqlite3_value **row, enum command_kind kind)
{
	struct command_stats *stats = &reader->stats;
	uint64_t queue = row_number(row, QUEUE);

	if (queue && queue != stats->only_queue)
		stats->only_queue = stats->only_queue ? SEVERAL_QUEUES : queue;
	stats->several_threads |= row_number(row, THREAD) > 1;
	if (kind == COMMAND_LAUNCH)
		stats->launched_while_mapped |=
			reader->counts[COMMAND_MAP] > reader->counts[COMMAND_UNMAP];
	else if (kind == COMMAND_WRITE)
		stats->write_marks |= row_number(row, MARKS);
	else if (kind == COMMAND_READ && !row_number(row, BLOCKING))
		stats->last_nonblocking_read = row_number(row, ID);
}

/* The scan's context is a struct launch_totals. */
static int on_command_row(struct scan *scan, sqlite3_value **row)
{
	struct reader *reader = scan->reader;
	unsigned kind = row_enum(row, KIND, command_kind_names, COMMAND_LAUNCH);
	int64_t id = (int64_t)row_number(row, ID);
	struct launch_entry entry;

	if (id <= scan->previous)
		return fail_damaged(&reader->database, scan->err,
				    "the command table is out of order");
	scan->previous = id;
	scan->rows++;
	if (!read_entry(row, &entry) || !command_kind_names[kind] ||
	    (kind == COMMAND_LAUNCH) != ((int64_t)entry.number >= 0))
		return fail_damaged(&reader->database, scan->err,
				    "command %" PRId64 " has an impossible kind or state", id);
	if (kind == COMMAND_LAUNCH)
		add_launch(scan->context, &entry);
	if (kind == COMMAND_LAUNCH || entry.state != STATE_FAILED)
		reader->counts[kind]++;
	add_to_stats(reader, row, kind);
	return 0;
}

int command_scan_run(struct reader *reader, struct error *err)
{
	const struct run *run = reader->run;
	struct launch_totals in_table = {0}, in_index = {.launch_index = &reader->launch_index};
	struct scan table = {on_command_row, reader, err, .context = &in_table};

	if (sqlite3_create_function(reader->database.db, "visit_row", -1, SQLITE_UTF8, NULL,
				    sql_visit_row, NULL, NULL) != SQLITE_OK)
		return fail_database(&reader->database, err);
	if (run_scan(&table,
		     "SELECT 1 FROM command NOT INDEXED WHERE visit_row(?, launch, kernel, state,"
		     " kind, id, thread, queue, blocking, marks)") < 0)
		return -1;
	if (table.rows != run->command_count || in_table.count != run->launch_count)
		return fail_damaged(&reader->database, err,
				    "it holds %" PRIu64 " of %" PRIu64 " commands and %" PRIu64
				    " of %" PRIu64 " launches",
				    table.rows, run->command_count, in_table.count,
				    run->launch_count);
	if (run->launch_count && run->launch_count <= MAX_INDEXED_LAUNCHES) {
		struct launch_index *index = &reader->launch_index;

		index->entries = calloc(run->launch_count, sizeof *index->entries);
		index->capacity = index->entries ? run->launch_count : 0;
	}
	if (reader_scan_launches(reader, add_launch, &in_index, err) < 0)
		return -1;
	if (in_index.count != in_table.count || in_index.sum != in_table.sum)
		return fail_damaged(&reader->database, err,
				    "the index of launches does not match the commands");
	return 0;
}
