#include "store/census.h"

#include <inttypes.h>

#include "store/reader_private.h"

/* The launches as the table or the index has them. The sum does not depend on their order. */
struct tally {
	uint64_t count, sum;
};

static int add_launch(void *context, const struct launch_entry *entry)
{
	const uint64_t fields[] = {entry->number, entry->kernel, entry->state};
	struct tally *tally = context;

	tally->count++;
	tally->sum += checksum_add(0, fields, sizeof fields);
	return 0;
}

static unsigned column_word(sqlite3_stmt *stmt, int column, const char *const *words)
{
	return word_index(words, (const char *)sqlite3_column_text(stmt, column));
}

/* Both queries begin with these columns. False for a state that does not exist. */
#define ENTRY_COLUMNS "launch, kernel, state"

static bool read_entry(sqlite3_stmt *stmt, struct launch_entry *entry)
{
	*entry = (struct launch_entry){
		.number = (uint64_t)sqlite3_column_int64(stmt, 0),
		.kernel = (uint64_t)sqlite3_column_int64(stmt, 1),
		.state = column_word(stmt, 2, command_state_names),
	};
	return command_state_names[entry->state] != NULL;
}

int reader_scan_launches(struct reader *reader,
			 int (*visit)(void *context, const struct launch_entry *entry),
			 void *context, struct error *err)
{
	CLEANUP(finalize_statement) sqlite3_stmt *stmt = NULL;
	int64_t previous = -1;
	int more;

	if (database_prepare(&reader->database, &stmt,
			     "SELECT " ENTRY_COLUMNS
			     " FROM command WHERE launch >= 0 ORDER BY launch",
			     err) < 0)
		return -1;
	while ((more = database_step(&reader->database, stmt, err)) > 0) {
		struct launch_entry entry;

		if (!read_entry(stmt, &entry) || (int64_t)entry.number <= previous)
			return fail_damaged(&reader->database, err,
					    "the index of launches is wrong");
		previous = (int64_t)entry.number;

		int result = visit(context, &entry);
		if (result)
			return result;
	}
	return more;
}

/* The columns of the table's scan, after ENTRY_COLUMNS. */
enum {
	COLUMN_KIND = 3,
	COLUMN_ID,
	COLUMN_THREAD,
	COLUMN_QUEUE,
	COLUMN_BLOCKING,
	COLUMN_MARKS
};

static void add_traffic(struct traffic *traffic, sqlite3_stmt *stmt, enum command_kind kind,
			const uint64_t counts[COMMAND_KINDS])
{
	uint64_t queue = (uint64_t)sqlite3_column_int64(stmt, COLUMN_QUEUE);

	if (queue && queue != traffic->only_queue)
		traffic->only_queue = traffic->only_queue ? SEVERAL_QUEUES : queue;
	traffic->several_threads |= sqlite3_column_int64(stmt, COLUMN_THREAD) > 1;
	if (kind == COMMAND_LAUNCH)
		traffic->launched_while_mapped |= counts[COMMAND_MAP] > counts[COMMAND_UNMAP];
	else if (kind == COMMAND_WRITE)
		traffic->write_marks |= (uint64_t)sqlite3_column_int64(stmt, COLUMN_MARKS);
	else if (kind == COMMAND_READ && !sqlite3_column_int64(stmt, COLUMN_BLOCKING))
		traffic->last_open_read = (uint64_t)sqlite3_column_int64(stmt, COLUMN_ID);
}

static int scan_table(struct reader *reader, uint64_t counts[COMMAND_KINDS], uint64_t *commands,
		      struct tally *launches, struct error *err)
{
	CLEANUP(finalize_statement) sqlite3_stmt *stmt = NULL;
	struct database *database = &reader->database;
	int more;

	if (database_prepare(database, &stmt,
			     "SELECT " ENTRY_COLUMNS
			     ", kind, id, thread, queue, blocking, marks FROM command NOT INDEXED",
			     err) < 0)
		return -1;
	for (int64_t previous = 0; (more = database_step(database, stmt, err)) > 0; ++*commands) {
		unsigned kind = column_word(stmt, COLUMN_KIND, command_kind_names);
		int64_t id = sqlite3_column_int64(stmt, COLUMN_ID);
		struct launch_entry entry;

		if (id <= previous)
			return fail_damaged(database, err, "the command table is out of order");
		previous = id;
		if (!read_entry(stmt, &entry) || !command_kind_names[kind] ||
		    (kind == COMMAND_LAUNCH) != ((int64_t)entry.number >= 0))
			return fail_damaged(database, err,
					    "command %" PRId64 " has an impossible kind or state",
					    id);
		if (kind == COMMAND_LAUNCH)
			add_launch(launches, &entry);
		counts[kind] += kind == COMMAND_LAUNCH || entry.state != STATE_FAILED;
		add_traffic(&reader->traffic, stmt, kind, counts);
	}
	return more;
}

int census_take(struct reader *reader, uint64_t counts[COMMAND_KINDS], struct error *err)
{
	const struct run *run = reader->run;
	struct tally in_table = {0}, in_index = {0};
	uint64_t commands = 0;

	memset(counts, 0, COMMAND_KINDS * sizeof *counts);
	if (scan_table(reader, counts, &commands, &in_table, err) < 0)
		return -1;
	if (commands != run->command_count || in_table.count != run->launch_count)
		return fail_damaged(&reader->database, err,
				    "it holds %" PRIu64 " of %" PRIu64 " commands and %" PRIu64
				    " of %" PRIu64 " launches",
				    commands, run->command_count, in_table.count,
				    run->launch_count);
	if (reader_scan_launches(reader, add_launch, &in_index, err) < 0)
		return -1;
	if (in_index.count != in_table.count || in_index.sum != in_table.sum)
		return fail_damaged(&reader->database, err,
				    "the index of launches does not match the commands");
	return 0;
}
