/* A merge join of the tables of commands, accesses and waits, which are all sorted by command. */
#include "lib/store/stream.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/base/number.h"
#include "lib/store/range_check.h"
#include "lib/store/reader_private.h"

/* A table of list items, read in step with the commands. Its first column is the owner. */
struct cursor {
	sqlite3_stmt *stmt;
	/* The owner of the current row; INT64_MAX after the last row. */
	int64_t owner;
};

struct stream {
	struct database *database;
	sqlite3_stmt *commands;
	struct cursor accesses, waits;
	struct streamed_command command;
	size_t access_capacity, wait_capacity;
	struct error *err;
};

static uint64_t column_unsigned(sqlite3_stmt *stmt, int column)
{
	return (uint64_t)sqlite3_column_int64(stmt, column);
}

/*
 * Makes room for one more item in the array that `items` points to. The arrays are reused for each
 * command, so they are not in an arena. Crafted rows can share their pages, so the count is limited
 * by the file's size.
 */
static int grow_list(struct database *database, void *items, size_t count, size_t *capacity,
		     size_t size, struct error *err)
{
	if (count < *capacity)
		return 0;
	if (!database_size_at_least(database, count))
		return fail_damaged(database, err, "its records are larger than the file");

	void *larger = reallocarray(*(void **)items, 2 * count + 16, size);
	if (!larger)
		return fail_no_memory(err);
	*(void **)items = larger;
	*capacity = 2 * count + 16;
	return 0;
}

static int advance_cursor(struct stream *stream, struct cursor *cursor)
{
	int64_t previous = cursor->owner;
	int found = database_step(stream->database, cursor->stmt, stream->err);

	cursor->owner = found > 0 ? sqlite3_column_int64(cursor->stmt, 0) : INT64_MAX;
	if (cursor->owner < previous || (found > 0 && cursor->owner == INT64_MAX))
		return fail_damaged(stream->database, stream->err, "a list is out of order");
	return found;
}

static int read_access(struct stream *stream, sqlite3_stmt *stmt)
{
	struct streamed_command *command = &stream->command;
	struct streamed_access access = {.memory = column_unsigned(stmt, 1)};

	access.region = region_range(column_unsigned(stmt, 2), column_unsigned(stmt, 3));
	if (command->kind == COMMAND_LAUNCH) {
		access.writes = !sqlite3_column_int(stmt, 4);
	} else {
		access.writes = !sqlite3_column_int(stmt, 5);
		access.region.height = column_unsigned(stmt, 6);
		access.region.depth = column_unsigned(stmt, 7);
		access.region.row_pitch = column_unsigned(stmt, 8);
		access.region.slice_pitch = column_unsigned(stmt, 9);
	}
	if (!region_within(&access.region, CONTENT_MAX_SIZE))
		return fail_damaged(stream->database, stream->err,
				    "command %" PRIu64 ": it reaches outside its memory",
				    command->id);
	if (grow_list(stream->database, &command->accesses, command->access_count,
		      &stream->access_capacity, sizeof access, stream->err) < 0)
		return -1;
	command->accesses[command->access_count++] = access;
	return 0;
}

static int read_wait(struct stream *stream, sqlite3_stmt *stmt)
{
	struct streamed_command *command = &stream->command;

	if (grow_list(stream->database, &command->waits, command->wait_count,
		      &stream->wait_capacity, sizeof *command->waits, stream->err) < 0)
		return -1;
	command->waits[command->wait_count++] = column_unsigned(stmt, 1);
	return 0;
}

static int read_list(struct stream *stream, struct cursor *cursor,
		     int (*read_item)(struct stream *stream, sqlite3_stmt *stmt))
{
	int64_t id = (int64_t)stream->command.id;

	while (cursor->owner <= id && cursor->owner != INT64_MAX)
		if ((cursor->owner == id && read_item(stream, cursor->stmt) < 0) ||
		    advance_cursor(stream, cursor) < 0)
			return -1;
	return 0;
}

static int read_command(struct stream *stream)
{
	struct streamed_command *command = &stream->command;
	sqlite3_stmt *stmt = stream->commands;
	int64_t id = sqlite3_column_int64(stmt, 0);

	if (id <= (int64_t)command->id)
		return fail_damaged(stream->database, stream->err,
				    "the command table is out of order");
	command->id = (uint64_t)id;
	command->kind = word_index(command_kind_names, (const char *)sqlite3_column_text(stmt, 1));
	command->thread = column_unsigned(stmt, 2);
	command->queue = column_unsigned(stmt, 3);
	command->blocking = sqlite3_column_int64(stmt, 4) != 0;
	command->marks = column_unsigned(stmt, 5);
	command->state =
		word_index(command_state_names, (const char *)sqlite3_column_text(stmt, 6));
	command->status = sqlite3_column_int64(stmt, 7);
	command->launch = sqlite3_column_int64(stmt, 8);
	command->kernel = column_unsigned(stmt, 9);
	command->access_count = command->wait_count = 0;
	if (!command_kind_names[command->kind] || !command_state_names[command->state])
		return fail_damaged(stream->database, stream->err,
				    "command %" PRId64 " has an impossible kind or state", id);
	if (read_list(stream, &stream->accesses, read_access) < 0)
		return -1;
	return read_list(stream, &stream->waits, read_wait);
}

static int begin_query(struct stream *stream, sqlite3_stmt **stmt, const char *sql, uint64_t from)
{
	if (database_prepare(stream->database, stmt, sql, stream->err) < 0)
		return -1;
	sqlite3_bind_int64(*stmt, 1, (int64_t)from);
	return 0;
}

static int run_stream(struct stream *stream, uint64_t from, stream_visitor *visit, void *context)
{
	static const char commands[] =
		"SELECT id, kind, thread, queue, blocking, marks, state, status, launch, kernel"
		" FROM command WHERE id >= ? ORDER BY id";
	static const char accesses[] =
		"SELECT owner, memory, start, width, before_digest = after_digest, mode = 'read',"
		" height, depth, row_pitch, slice_pitch"
		" FROM access WHERE owner >= ? ORDER BY owner, position";
	static const char waits[] =
		"SELECT owner, command FROM wait WHERE owner >= ? ORDER BY owner, position";
	int more;

	if (begin_query(stream, &stream->commands, commands, from) < 0 ||
	    begin_query(stream, &stream->accesses.stmt, accesses, from) < 0 ||
	    begin_query(stream, &stream->waits.stmt, waits, from) < 0)
		return -1;
	/* Step the commands first: while that query is open, a live file cannot change. */
	more = database_step(stream->database, stream->commands, stream->err);
	if (more > 0 && (advance_cursor(stream, &stream->accesses) < 0 ||
			 advance_cursor(stream, &stream->waits) < 0))
		return -1;
	for (; more > 0; more = database_step(stream->database, stream->commands, stream->err)) {
		if (read_command(stream) < 0)
			return -1;

		int result = visit(context, &stream->command);

		if (result)
			return result;
	}
	return more;
}

int stream_commands(struct reader *reader, uint64_t from, stream_visitor *visit, void *context,
		    struct error *err)
{
	struct stream stream = {.database = &reader->database, .err = err};
	int result = run_stream(&stream, from, visit, context);

	sqlite3_finalize(stream.commands);
	sqlite3_finalize(stream.accesses.stmt);
	sqlite3_finalize(stream.waits.stmt);
	free(stream.command.accesses);
	free(stream.command.waits);
	return result;
}

int stream_waited_ids(struct reader *reader, uint64_t **ids, size_t *count, struct error *err)
{
	CLEANUP(finalize_statement) sqlite3_stmt *stmt = NULL;
	size_t capacity = 0;
	int more;

	*ids = NULL;
	*count = 0;
	if (database_prepare(&reader->database, &stmt, "SELECT command FROM wait", err) < 0)
		return -1;
	while ((more = database_step(&reader->database, stmt, err)) > 0) {
		if (grow_list(&reader->database, ids, *count, &capacity, sizeof **ids, err) < 0)
			return -1;
		(*ids)[(*count)++] = column_unsigned(stmt, 0);
	}
	if (*count)
		qsort(*ids, *count, sizeof **ids, compare_uint64);
	return more;
}

const struct command_stats *reader_command_stats(const struct reader *reader)
{
	return &reader->stats;
}
