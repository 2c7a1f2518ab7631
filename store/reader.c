#include "store/reader_private.h"

#include <inttypes.h>
#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "store/schema.h"
#include "store/validate.h"

struct kept_record {
	uint64_t id;
	void *record;
	UT_hash_handle hh;
};

int reader_load(struct reader *reader, enum record_kind kind, uint64_t id, void *record,
		struct arena *arena, struct error *err)
{
	int found = rows_select(&reader->rows, tables[kind], id, record, arena, err);

	if (!found)
		return fail_damaged(&reader->database, err, "%s %" PRIu64 " is missing",
				    tables[kind]->name, id);
	return found < 0 ? -1 : validate_record(reader, kind, record, err);
}

static const void *kept(struct reader *reader, enum record_kind kind, uint64_t id,
			struct error *err)
{
	struct kept_record *entry;

	HASH_FIND(hh, reader->kept[kind], &id, sizeof id, entry);
	if (entry)
		return entry->record;

	entry = arena_alloc(&reader->arena, 1, sizeof *entry);
	void *record = arena_alloc(&reader->arena, 1, tables[kind]->record_size);
	if (!entry || !record) {
		error_set(err, "out of memory");
		return NULL;
	}
	if (reader_load(reader, kind, id, record, &reader->arena, err) < 0)
		return NULL;
	*entry = (struct kept_record){.id = id, .record = record};
	HASH_ADD(hh, reader->kept[kind], id, sizeof id, entry);
	return record;
}

/*
 * Only a connection that may write can roll back the journal of a writer that was killed. SQLite
 * falls back to reading where the file is protected.
 */
static int open_verified(struct database *database, const char *path, struct error *err)
{
	if (schema_identify(path, err) < 0 ||
	    database_open(database, path, SQLITE_OPEN_READWRITE, err) < 0)
		return -1;
	if (database_exec(database,
			  "PRAGMA query_only = 1; PRAGMA cell_size_check = 1; PRAGMA mmap_size = 0;"
			  "PRAGMA cache_size = -16384; PRAGMA temp_store = MEMORY; BEGIN",
			  err) == 0 &&
	    schema_verify(database, err) == 0)
		return 0;
	if (sqlite3_extended_errcode(database->db) == SQLITE_READONLY_ROLLBACK)
		return fail(err,
			    "%s: its writer was killed; copy it and %s-journal to a writable "
			    "directory to recover it",
			    path, path);
	return -1;
}

static int check_counts(struct reader *reader, struct error *err)
{
	int64_t commands, launches;

	if (database_integer(&reader->database, "SELECT count(*) FROM command", &commands, err) <
		    0 ||
	    database_integer(&reader->database, "SELECT count(*) FROM command WHERE launch >= 0",
			     &launches, err) < 0)
		return -1;
	if ((uint64_t)commands != reader->run->command_count ||
	    (uint64_t)launches != reader->run->launch_count)
		return fail_damaged(&reader->database, err,
				    "it holds %" PRId64 " of %" PRIu64 " commands and %" PRId64
				    " of %" PRIu64 " launches",
				    commands, reader->run->command_count, launches,
				    reader->run->launch_count);
	return 0;
}

static int begin_reading(struct reader *reader, const char *path, struct error *err)
{
	reader->rows.database = reader->chunks.database = &reader->database;
	if (open_verified(&reader->database, path, err) < 0 ||
	    !(reader->run = kept(reader, RECORD_RUN, 1, err)) || check_counts(reader, err) < 0)
		return -1;
	/* One long transaction is faster, but would hold up a writer that is still at work. */
	reader->chunks.keep_packs_open = reader->run->state != RUN_OPEN;
	return reader->chunks.keep_packs_open ? 0 : database_exec(&reader->database, "COMMIT", err);
}

struct reader *reader_open(const char *path, struct error *err)
{
	struct reader *reader = calloc(1, sizeof *reader);

	if (!reader) {
		error_set(err, "out of memory");
	} else if (begin_reading(reader, path, err) < 0) {
		reader_close(reader);
		return NULL;
	}
	return reader;
}

void reader_close(struct reader *reader)
{
	if (!reader)
		return;
	for (size_t kind = 0; kind < RECORD_KINDS; kind++)
		HASH_CLEAR(hh, reader->kept[kind]);
	chunk_reader_free(&reader->chunks);
	rows_free(&reader->rows);
	database_close(&reader->database);
	arena_free(&reader->arena);
	free(reader);
}

const char *reader_path(const struct reader *reader)
{
	return reader->database.path;
}

const struct run *reader_run(const struct reader *reader)
{
	return reader->run;
}

const struct device *reader_device(struct reader *reader, uint64_t id, struct error *err)
{
	return kept(reader, RECORD_DEVICE, id, err);
}

const struct queue *reader_queue(struct reader *reader, uint64_t id, struct error *err)
{
	return kept(reader, RECORD_QUEUE, id, err);
}

const struct build *reader_build(struct reader *reader, uint64_t id, struct error *err)
{
	return kept(reader, RECORD_BUILD, id, err);
}

const struct binary *reader_binary(struct reader *reader, uint64_t id, struct error *err)
{
	return kept(reader, RECORD_BINARY, id, err);
}

const struct kernel *reader_kernel(struct reader *reader, uint64_t id, struct error *err)
{
	return kept(reader, RECORD_KERNEL, id, err);
}

int reader_memory(struct reader *reader, uint64_t id, struct memory *memory, struct error *err)
{
	struct memory *cached = &reader->memories[id % COUNT_OF(reader->memories)];

	if (id && cached->id == id) {
		*memory = *cached;
		return 0;
	}
	if (reader_load(reader, RECORD_MEMORY, id, memory, &reader->arena, err) < 0)
		return -1;
	*cached = *memory;
	return 0;
}

int reader_command(struct reader *reader, uint64_t id, struct command *command, struct arena *arena,
		   struct error *err)
{
	return reader_load(reader, RECORD_COMMAND, id, command, arena, err);
}

/* Runs a query of one parameter and one result. */
static int lookup(struct reader *reader, sqlite3_stmt *stmt, uint64_t key, uint64_t *value,
		  struct error *err)
{
	sqlite3_bind_int64(stmt, 1, (int64_t)key);
	int found = database_step(&reader->database, stmt, err);
	if (found > 0)
		*value = (uint64_t)sqlite3_column_int64(stmt, 0);
	sqlite3_reset(stmt);
	return found;
}

int reader_next_launch(struct reader *reader, uint64_t from, struct command *command,
		       struct arena *arena, struct error *err)
{
	uint64_t id;

	if (from > INT64_MAX)
		return 0;
	if (database_prepare(&reader->database, &reader->next_launch,
			     "SELECT id FROM command WHERE launch >= ? AND launch >= 0"
			     " ORDER BY launch LIMIT 1",
			     err) < 0)
		return -1;

	int found = lookup(reader, reader->next_launch, from, &id, err);
	if (found <= 0)
		return found;
	if (reader_command(reader, id, command, arena, err) < 0)
		return -1;
	if (command->launch.number < (int64_t)from)
		return fail_damaged(&reader->database, err,
				    "the index of launches is out of order");
	return 1;
}

int reader_next_id(struct reader *reader, enum record_kind kind, uint64_t *id, struct error *err)
{
	char sql[80];
	uint64_t previous = *id;

	sqlite3_snprintf(sizeof sql, sql, "SELECT id FROM %s WHERE id > ? ORDER BY id LIMIT 1",
			 tables[kind]->name);
	if (database_prepare(&reader->database, &reader->next_id[kind], sql, err) < 0)
		return -1;

	int found = lookup(reader, reader->next_id[kind], previous, id, err);
	if (found > 0 && (int64_t)*id <= (int64_t)previous)
		return fail_damaged(&reader->database, err, "the %s table is out of order",
				    tables[kind]->name);
	return found;
}

int reader_scan_launches(struct reader *reader,
			 int (*visit)(void *context, const struct launch_entry *entry),
			 void *context, struct error *err)
{
	CLEANUP(finalize_statement) sqlite3_stmt *stmt = NULL;
	int64_t previous = -1;
	int more;

	if (database_prepare(&reader->database, &stmt,
			     "SELECT launch, kernel, state FROM command WHERE launch >= 0"
			     " ORDER BY launch",
			     err) < 0)
		return -1;
	while ((more = database_step(&reader->database, stmt, err)) > 0) {
		struct launch_entry entry = {
			(uint64_t)sqlite3_column_int64(stmt, 0),
			(uint64_t)sqlite3_column_int64(stmt, 1),
			word_index(command_state_names, (const char *)sqlite3_column_text(stmt, 2)),
		};

		if ((int64_t)entry.number <= previous || !command_state_names[entry.state])
			return fail_damaged(&reader->database, err,
					    "the index of launches is wrong");
		previous = (int64_t)entry.number;

		int result = visit(context, &entry);
		if (result)
			return result;
	}
	return more;
}

int reader_count_commands(struct reader *reader, uint64_t counts[COMMAND_FINISH + 1],
			  struct error *err)
{
	CLEANUP(finalize_statement) sqlite3_stmt *stmt = NULL;
	int more;

	memset(counts, 0, (COMMAND_FINISH + 1) * sizeof *counts);
	counts[COMMAND_LAUNCH] = reader->run->launch_count;
	if (database_prepare(&reader->database, &stmt,
			     "SELECT kind FROM command WHERE launch < 0 AND state != 'failed'",
			     err) < 0)
		return -1;
	while ((more = database_step(&reader->database, stmt, err)) > 0) {
		unsigned kind =
			word_index(command_kind_names, (const char *)sqlite3_column_text(stmt, 0));

		if (!command_kind_names[kind])
			return fail_damaged(&reader->database, err,
					    "a command is of no known kind");
		counts[kind]++;
	}
	return more;
}

int reader_read(struct reader *reader, const struct content *content, uint64_t offset, void *data,
		uint64_t size, struct error *err)
{
	return content_read(&reader->chunks, content, offset, data, size, err);
}

int reader_chunk_digest(struct reader *reader, const struct content *content, uint64_t offset,
			struct digest *digest, struct error *err)
{
	return content_chunk_digest(&reader->chunks, content, offset, digest, err);
}
