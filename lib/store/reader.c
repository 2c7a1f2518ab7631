/* Opens a capture, and loads, validates and caches its records. */
#include "lib/store/reader_private.h"

#include <inttypes.h>
#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "lib/store/untrusted.h"
#include "lib/store/validate.h"

struct cached_record {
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

/* Loads a record at its first use, and keeps it as long as the reader. */
static const void *cached_record(struct reader *reader, enum record_kind kind, uint64_t id,
				 struct error *err)
{
	struct cached_record *entry;

	HASH_FIND(hh, reader->record_cache[kind], &id, sizeof id, entry);
	if (entry)
		return entry->record;

	entry = arena_alloc(&reader->rows.reader_arena, 1, sizeof *entry);
	void *record = arena_alloc(&reader->rows.reader_arena, 1, tables[kind]->record_size);
	if (!entry || !record) {
		error_set(err, "out of memory");
		return NULL;
	}
	if (reader_load(reader, kind, id, record, &reader->rows.reader_arena, err) < 0)
		return NULL;
	*entry = (struct cached_record){.id = id, .record = record};
	HASH_ADD(hh, reader->record_cache[kind], id, sizeof id, entry);
	return record;
}

static int load_failed_calls(struct reader *reader, struct error *err)
{
	struct arena *arena = &reader->rows.reader_arena;
	struct failed_call *items = NULL;

	for (size_t i = 0; i < reader->run->failed_call_count; i++) {
		items = arena_grow(arena, items, i, sizeof *items);
		if (!items)
			return fail_no_memory(err);
		if (reader_load(reader, RECORD_FAILED_CALL, i + 1, &items[i], arena, err) < 0)
			return -1;
	}
	reader->failed_calls = (struct failed_calls){
		items, reader->run->failed_call_count,
		.is_known = tables[RECORD_FAILED_CALL]->since <= reader->database.format &&
			    reader->run->origin != RUN_ORIGIN_REPLAY,
		.reader = reader};
	return 0;
}

static int begin_reading(struct reader *reader, const char *path, struct error *err)
{
	reader->rows.database = reader->chunks.database = &reader->database;
	if (untrusted_open(&reader->database, path, err) < 0)
		return -1;
	reader->run = cached_record(reader, RECORD_RUN, 1, err);
	if (!reader->run || command_scan_run(reader, err) < 0 || load_failed_calls(reader, err) < 0)
		return -1;
	/* One long read transaction is faster, but would hold up a writer that is still at work. */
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
		HASH_CLEAR(hh, reader->record_cache[kind]);
	chunk_reader_free(&reader->chunks);
	rows_free(&reader->rows);
	free(reader->launch_index.entries);
	database_close(&reader->database);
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
	return cached_record(reader, RECORD_DEVICE, id, err);
}

const struct queue *reader_queue(struct reader *reader, uint64_t id, struct error *err)
{
	return cached_record(reader, RECORD_QUEUE, id, err);
}

const struct build *reader_build(struct reader *reader, uint64_t id, struct error *err)
{
	return cached_record(reader, RECORD_BUILD, id, err);
}

const struct binary *reader_binary(struct reader *reader, uint64_t id, struct error *err)
{
	return cached_record(reader, RECORD_BINARY, id, err);
}

const struct kernel *reader_kernel(struct reader *reader, uint64_t id, struct error *err)
{
	return cached_record(reader, RECORD_KERNEL, id, err);
}

const struct call_site *reader_site(struct reader *reader, uint64_t id, struct error *err)
{
	return cached_record(reader, RECORD_SITE, id, err);
}

struct failed_calls reader_failed_calls(const struct reader *reader)
{
	return reader->failed_calls;
}

int reader_memory(struct reader *reader, uint64_t id, struct memory *memory, struct error *err)
{
	struct memory *cached = &reader->memories[id % COUNT_OF(reader->memories)];

	if (id && cached->id == id) {
		*memory = *cached;
		return 0;
	}
	if (reader_load(reader, RECORD_MEMORY, id, memory, &reader->rows.reader_arena, err) < 0)
		return -1;
	*cached = *memory;
	return 0;
}

int reader_command(struct reader *reader, uint64_t id, struct command *command, struct arena *arena,
		   struct error *err)
{
	return reader_load(reader, RECORD_COMMAND, id, command, arena, err);
}

int reader_refused_launch(struct reader *reader, uint64_t id, struct command *command,
			  struct arena *arena, struct error *err)
{
	int found = rows_select(&reader->rows, tables[RECORD_REFUSED_LAUNCH], REFUSED_LAUNCH_ID(id),
				command, arena, err);

	if (found <= 0)
		return found;
	command->id = id;
	return validate_record(reader, RECORD_REFUSED_LAUNCH, command, err) < 0 ? -1 : 1;
}

int reader_next_launch(struct reader *reader, uint64_t from, struct command *command,
		       struct arena *arena, struct error *err)
{
	if (from > INT64_MAX)
		return 0;
	if (database_prepare(&reader->database, &reader->next_launch,
			     "SELECT id, launch FROM command WHERE launch >= ? AND launch >= 0"
			     " ORDER BY launch LIMIT 1",
			     err) < 0)
		return -1;

	CLEANUP(reset_statement) sqlite3_stmt *stmt = reader->next_launch;
	sqlite3_bind_int64(stmt, 1, (int64_t)from);
	int found = database_step(&reader->database, stmt, err);
	if (found <= 0)
		return found;

	int64_t number = sqlite3_column_int64(stmt, 1);
	uint64_t id = (uint64_t)sqlite3_column_int64(stmt, 0);
	if (reader_command(reader, id, command, arena, err) < 0)
		return -1;
	if (command->launch.number != number || number < (int64_t)from)
		return fail_damaged(&reader->database, err, "the index of launches is wrong");
	return 1;
}

int reader_next_id(struct reader *reader, enum record_kind kind, uint64_t *id, struct error *err)
{
	char sql[80];

	if (tables[kind]->since > reader->database.format)
		return 0;
	sqlite3_snprintf(sizeof sql, sql, "SELECT id FROM %s WHERE id > ? ORDER BY id LIMIT 1",
			 tables[kind]->name);
	if (database_prepare(&reader->database, &reader->next_id[kind], sql, err) < 0)
		return -1;

	CLEANUP(reset_statement) sqlite3_stmt *stmt = reader->next_id[kind];
	sqlite3_bind_int64(stmt, 1, (int64_t)*id);
	int found = database_step(&reader->database, stmt, err);
	if (found <= 0)
		return found;

	int64_t next = sqlite3_column_int64(stmt, 0);
	if (next <= (int64_t)*id)
		return fail_damaged(&reader->database, err, "the %s table is out of order",
				    tables[kind]->name);
	*id = (uint64_t)next;
	return 1;
}

uint64_t reader_count(const struct reader *reader, enum command_kind kind)
{
	return reader->counts[kind];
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

void reader_add_chunk_provider(struct reader *reader, struct chunk_provider *provider)
{
	provider->next = reader->chunks.providers;
	reader->chunks.providers = provider;
}

void reader_remove_chunk_provider(struct reader *reader, struct chunk_provider *provider)
{
	struct chunk_provider **link = &reader->chunks.providers;

	while (*link != provider)
		link = &(*link)->next;
	*link = provider->next;
}

int reader_can_read(struct reader *reader, const struct content *content, uint64_t offset,
		    uint64_t size, struct error *err)
{
	if (reader->run->mode != MODE_LIGHT)
		return 1;
	return content_can_read(&reader->chunks, content, offset, size, err);
}

int reader_stores_chunk(struct reader *reader, struct digest digest, struct error *err)
{
	return chunk_is_stored(&reader->chunks, digest, err);
}

int reader_scan_accesses(struct reader *reader,
			 void (*visit)(void *context, uint64_t command, uint64_t memory),
			 void *context, struct error *err)
{
	CLEANUP(finalize_statement) sqlite3_stmt *stmt = NULL;
	int more;

	if (database_prepare(&reader->database, &stmt, "SELECT owner, memory FROM access", err) < 0)
		return -1;
	/* A genuine row takes at least a byte. More rows than bytes means a crafted b-tree. */
	for (uint64_t rows = 1; (more = database_step(&reader->database, stmt, err)) > 0; rows++) {
		if (!database_size_at_least(&reader->database, rows))
			return fail_damaged(&reader->database, err, "it has too many accesses");
		visit(context, (uint64_t)sqlite3_column_int64(stmt, 0),
		      (uint64_t)sqlite3_column_int64(stmt, 1));
	}
	return more;
}
