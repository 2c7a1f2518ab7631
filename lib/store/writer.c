/* The writer's transactions, its limits on disk space, and the tuning of pages and cache. */
#include "lib/store/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "lib/base/descriptor.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/store/chunk_writer.h"
#include "lib/store/rows.h"
#include "lib/store/schema.h"
#include "lib/store/vfs.h"

/*
 * Large pages are written several times as fast, but every table takes at least one page. So a
 * capture starts with small pages, and is rebuilt with large pages when it reaches REBUILD_SIZE.
 * That is skipped if it has less room than MIN_SPACE_FOR_LARGE_PAGES.
 */
#define REBUILD_SIZE MIB(4)
#define LARGE_PAGE "65536"
#define MIN_SPACE_FOR_LARGE_PAGES MIB(64)
#define MIN_CACHE_SIZE MIB(3)
#define MAX_CACHE_SIZE MIB(48)
#define CACHE_PER_CHUNK 96

struct writer {
	struct database database;
	struct rows rows;
	struct chunk_writer chunks;
	sqlite3_stmt *find_command;
	struct arena arena;
	struct run run;
	/* The counts as of the last commit. */
	uint64_t launch_count, command_count, failed_call_count;
	uint64_t max_size, cache_size;
	/* The bytes put since the free disk space was last checked. */
	uint64_t bytes_since_disk_check;
	const char *directory;
	bool reopened, failed, wants_large_pages;
	struct error first_error;
};

/* The free space of the disk, less a reserve for the application and the system. */
static uint64_t usable_disk_space(const char *directory)
{
	struct statvfs disk;

	if (statvfs(directory, &disk) < 0 || !disk.f_blocks)
		return UINT64_MAX;

	uint64_t available = (uint64_t)disk.f_bavail * disk.f_frsize;
	uint64_t reserve = MIN(MIB(256), (uint64_t)disk.f_blocks * disk.f_frsize / 10);
	return available > reserve ? available - reserve : 0;
}

static int write_run(struct rows *rows, const struct run *run, struct error *err)
{
	if (rows_erase(rows, tables[RECORD_RUN], run->id, err) < 0)
		return -1;
	return rows_insert(rows, tables[RECORD_RUN], run, err);
}

/*
 * Written data outlives the process in the kernel's page cache, so only --sync waits for the disk.
 * A commit is the removal of the journal, which SQLite syncs only at the level EXTRA.
 */
static int set_durability(struct database *database, const struct run *run, struct error *err)
{
	return database_exec(database,
			     run->sync ? "PRAGMA synchronous = EXTRA" : "PRAGMA synchronous = OFF",
			     err);
}

/* Writes to `file`, but names `path` in messages. */
static int write_empty(const char *file, const char *path, const struct run *run, struct error *err)
{
	CLEANUP(database_close) struct database database = {0};
	struct rows rows = {.database = &database};

	if (database_open(&database, file, SQLITE_OPEN_READWRITE, err) < 0)
		return -1;
	free(database.path);
	database.path = strdup(path);
	if (!database.path)
		return fail_no_memory(err);
	if (set_durability(&database, run, err) < 0 ||
	    database_exec(&database, "PRAGMA journal_mode = MEMORY", err) < 0 ||
	    schema_create(&database, FORMAT_CURRENT, err) < 0)
		return -1;
	return write_run(&rows, run, err);
}

/* Writes an empty capture under a hidden name, and renames it. Returns 0 or an errno value. */
static int publish_empty(const char *path, const char *directory, const struct run *run,
			 struct error *err)
{
	SCOPED_ARENA(arena);
	struct descriptor hidden;
	int error_number = descriptor_open_hidden(&hidden, directory, &arena) ? 0 : errno;

	if (!error_number) {
		descriptor_close(&hidden);
		if (write_empty(hidden.path, path, run, err) < 0) {
			unlink(hidden.path);
			return EIO;
		}
		if (file_rename_noreplace(hidden.path, path))
			return 0;
		error_number = errno;
		unlink(hidden.path);
	}
	error_set(err, "%s: %s", path, strerror(error_number));
	return error_number;
}

/*
 * SQLite's cache should be small, so that pages on their way to the file stay in the processor's
 * cache. But it must hold the index of chunks, and so grows with their number.
 */
static int resize_cache(struct writer *writer, struct error *err)
{
	uint64_t size =
		MIN(MIN_CACHE_SIZE + writer->chunks.chunk_count * CACHE_PER_CHUNK, MAX_CACHE_SIZE);
	char sql[64];

	if (size < writer->cache_size + KIB(256))
		return 0;
	writer->cache_size = size;
	sqlite3_snprintf(sizeof sql, sql, "PRAGMA cache_size = -%d", (int)(size / 1024));
	return database_exec(&writer->database, sql, err);
}

static int open_database(struct writer *writer, const char *path, struct error *err)
{
	struct database *database = &writer->database;
	char *absolute = realpath(path, NULL);

	/* The path is made absolute, since the application may change its working directory. */
	writer->directory = path_directory(absolute ? absolute : path, &writer->arena);
	free(absolute);
	if (!writer->directory)
		return fail_no_memory(err);
	writer->rows.database = database;
	if (database_open(database, path, SQLITE_OPEN_READWRITE, err) < 0 ||
	    database_exec(database, "PRAGMA secure_delete = OFF; PRAGMA temp_store = MEMORY", err) <
		    0 ||
	    resize_cache(writer, err) < 0)
		return -1;
	database->format = FORMAT_CURRENT;
	return chunk_writer_init(&writer->chunks, database, err);
}

/*
 * Stops two pages short of `max_size`, which leaves room for the reason of the stop. A `max_size`
 * of 0 lifts the limit.
 */
static int limit_size(struct writer *writer, uint64_t max_size, struct error *err)
{
	int64_t page_size;
	char sql[64];

	if (database_integer(&writer->database, "PRAGMA page_size", &page_size, err) < 0)
		return -1;

	int64_t pages = (int64_t)(max_size / (uint64_t)page_size);
	sqlite3_snprintf(sizeof sql, sql, "PRAGMA max_page_count = %lld",
			 max_size ? (long long)MIN(MAX(pages - 2, 1), INT32_MAX) : INT32_MAX);
	return database_exec(&writer->database, sql, err);
}

static void free_writer(struct writer *writer)
{
	chunk_writer_free(&writer->chunks);
	rows_free(&writer->rows);
	database_close(&writer->database);
	arena_free(&writer->arena);
	free(writer);
}

struct writer *writer_create(const char *path, const struct run *run, struct writer_options options,
			     struct error *err)
{
	struct writer *writer = calloc(1, sizeof *writer);
	struct run *copy = writer ? record_copy(RECORD_RUN, run, &writer->arena) : NULL;
	const char *directory = copy ? path_directory(path, &writer->arena) : NULL;
	int error_number = directory ? 0 : fail_no_memory(err);

	if (!error_number) {
		uint64_t budget = MIN(usable_disk_space(directory),
				      options.max_size ? options.max_size : UINT64_MAX);

		writer->run = *copy;
		writer->run.id = 1;
		writer->run.state = RUN_OPEN;
		writer->run.launch_count = writer->run.command_count =
			writer->run.failed_call_count = 0;
		writer->max_size = options.max_size;
		writer->wants_large_pages = budget >= MIN_SPACE_FOR_LARGE_PAGES;
		error_number = publish_empty(path, directory, &writer->run, err);
	}
	if (!error_number && open_database(writer, path, err) == 0 &&
	    set_durability(&writer->database, run, err) == 0 &&
	    limit_size(writer, options.max_size, err) == 0)
		return writer;
	if (writer)
		free_writer(writer);
	errno = error_number > 0 ? error_number : EIO;
	return NULL;
}

static void remember_counts(struct writer *writer)
{
	writer->launch_count = writer->run.launch_count;
	writer->command_count = writer->run.command_count;
	writer->failed_call_count = writer->run.failed_call_count;
}

static int load_run(struct writer *writer, struct error *err)
{
	if (writer->database.format != FORMAT_CURRENT)
		return fail(err, "%s: a capture of format %u is never changed",
			    writer->database.path, writer->database.format);

	int found = rows_select(&writer->rows, tables[RECORD_RUN], 1, &writer->run, &writer->arena,
				err);

	remember_counts(writer);
	return found ? found : fail_damaged(&writer->database, err, "the run is missing");
}

struct writer *writer_reopen(const char *path, struct error *err)
{
	struct writer *writer = calloc(1, sizeof *writer);

	if (!writer) {
		error_set(err, "out of memory");
		return NULL;
	}
	writer->reopened = true;
	if (schema_identify(path, err) < 0 || open_database(writer, path, err) < 0 ||
	    schema_verify(&writer->database, err) < 0 || load_run(writer, err) < 0 ||
	    set_durability(&writer->database, &writer->run, err) < 0) {
		free_writer(writer);
		return NULL;
	}
	return writer;
}

void writer_disown(struct writer *writer)
{
	vfs_disown(database_file(&writer->database));
}

struct run *writer_run(struct writer *writer)
{
	return &writer->run;
}

static bool in_transaction(const struct writer *writer)
{
	return !sqlite3_get_autocommit(writer->database.db);
}

/* Returns `result`. If that is the first failure, remembers it and rolls the transaction back. */
static int roll_back_on_error(struct writer *writer, int result, struct error *err)
{
	if (result >= 0 || writer->failed)
		return result;
	if (writer->max_size && sqlite3_errcode(writer->database.db) == SQLITE_FULL &&
	    usable_disk_space(writer->directory))
		error_set(err, "%s: reached its size limit of %s%s", writer->database.path,
			  number_size(writer->max_size).text,
			  writer->max_size == file_size_limit() ? " (ulimit -f)" : "");
	writer->failed = true;
	writer->first_error = *err;
	chunk_writer_abandon(&writer->chunks);
	if (in_transaction(writer))
		sqlite3_exec(writer->database.db, "ROLLBACK", NULL, NULL, NULL);
	writer->run.launch_count = writer->launch_count;
	writer->run.command_count = writer->command_count;
	writer->run.failed_call_count = writer->failed_call_count;
	return -1;
}

static int commit(struct writer *writer, struct error *err)
{
	if ((!in_transaction(writer) &&
	     database_exec(&writer->database, "BEGIN IMMEDIATE", err) < 0) ||
	    chunk_writer_flush(&writer->chunks, err) < 0 ||
	    write_run(&writer->rows, &writer->run, err) < 0 ||
	    database_exec(&writer->database, "COMMIT", err) < 0)
		return -1;
	remember_counts(writer);
	return resize_cache(writer, err);
}

static int enlarge_pages_if_due(struct writer *writer, struct error *err)
{
	struct database *database = &writer->database;
	int64_t pages, page_size;

	if (!writer->wants_large_pages)
		return 0;
	if (database_integer(database, "PRAGMA page_count", &pages, err) < 0 ||
	    database_integer(database, "PRAGMA page_size", &page_size, err) < 0)
		return -1;
	if ((uint64_t)(pages * page_size) < REBUILD_SIZE)
		return 0;
	writer->wants_large_pages = false;
	if (commit(writer, err) < 0 ||
	    database_exec(database, "PRAGMA page_size = " LARGE_PAGE "; VACUUM", err) < 0)
		return -1;
	/* SQLite counts the cache and the size limit in pages, so both must be set again. */
	writer->cache_size = 0;
	if (resize_cache(writer, err) < 0)
		return -1;
	return limit_size(writer, writer->max_size, err);
}

/* Opens a transaction if none is open. Checks the disk after each PACK_SIZE bytes. */
static int begin_write(struct writer *writer, size_t size, struct error *err)
{
	if (writer_status(writer, err) < 0)
		return -1;
	writer->bytes_since_disk_check += size;
	if (in_transaction(writer) && writer->bytes_since_disk_check < PACK_SIZE)
		return 0;
	writer->bytes_since_disk_check = 0;
	if (!usable_disk_space(writer->directory))
		return fail(err, "%s: the disk is nearly full", writer->database.path);
	if (enlarge_pages_if_due(writer, err) < 0)
		return -1;
	return in_transaction(writer) ? 0
				      : database_exec(&writer->database, "BEGIN IMMEDIATE", err);
}

/* Updates the run's counts for a command, and erases any command with the same id. */
static int count_command(struct writer *writer, const struct command *command, struct error *err)
{
	if (database_prepare(&writer->database, &writer->find_command,
			     "SELECT launch >= 0 FROM command WHERE id = ?", err) < 0)
		return -1;
	sqlite3_bind_int64(writer->find_command, 1, (int64_t)command->id);

	int found = database_step(&writer->database, writer->find_command, err);
	if (found > 0 && sqlite3_column_int(writer->find_command, 0))
		writer->run.launch_count--;
	sqlite3_reset(writer->find_command);
	if (!found)
		writer->run.command_count++;
	if (command->launch.number >= 0)
		writer->run.launch_count++;
	return found > 0 ? rows_erase(&writer->rows, tables[RECORD_COMMAND], command->id, err)
			 : found;
}

static int put_record(struct writer *writer, enum record_kind kind, const void *record,
		      struct error *err)
{
	if (begin_write(writer, KIB(1), err) < 0)
		return -1;
	if (kind == RECORD_COMMAND) {
		if (count_command(writer, record, err) < 0)
			return -1;
	} else if (rows_erase(&writer->rows, tables[kind], record_id(record), err) < 0) {
		return -1;
	}
	/* Failed calls are numbered without gaps, and each is put before the next. */
	if (kind == RECORD_FAILED_CALL)
		writer->run.failed_call_count =
			MAX(writer->run.failed_call_count, record_id(record));
	return rows_insert(&writer->rows, tables[kind], record, err);
}

int writer_put(struct writer *writer, enum record_kind kind, const void *record, struct error *err)
{
	return roll_back_on_error(writer, put_record(writer, kind, record, err), err);
}

int writer_put_chunk(struct writer *writer, struct digest digest, const void *data, size_t size,
		     struct error *err)
{
	int result = begin_write(writer, size, err);

	if (result == 0)
		result = chunk_writer_put(&writer->chunks, digest, data, size, err);
	return roll_back_on_error(writer, result, err);
}

struct digest writer_sink(void *writer, const void *chunk, size_t size)
{
	struct digest digest = digest_of(chunk, size);
	struct error remembered;

	writer_put_chunk(writer, digest, chunk, size, &remembered);
	return digest;
}

int writer_status(const struct writer *writer, struct error *err)
{
	return writer->failed ? fail(err, "%s", writer->first_error.text) : 0;
}

int writer_commit(struct writer *writer, struct error *err)
{
	if (writer_status(writer, err) < 0)
		return -1;
	return roll_back_on_error(writer, commit(writer, err), err);
}

/* The text of the first error, without the capture's path in front. */
static const char *first_error_text(const struct writer *writer)
{
	const char *text = writer->first_error.text, *path = writer->database.path;
	size_t prefix = strlen(path) + strlen(": ");

	if (strncmp(text, path, strlen(path)) == 0 && strlen(text) > prefix)
		return text + prefix;
	return text;
}

int writer_close(struct writer *writer, const char *stop_reason, struct error *err)
{
	if (!writer->reopened) {
		writer->run.state = stop_reason ? RUN_STOPPED : RUN_SEALED;
		writer->run.stop_reason = stop_reason;
	}

	int result = writer_commit(writer, err);
	if (result < 0 && !writer->reopened) {
		/* If even this commit fails, the run stays open, which also reads as incomplete. */
		struct error ignored;
		writer->run.state = RUN_STOPPED;
		writer->run.stop_reason = first_error_text(writer);
		if (limit_size(writer, 0, &ignored) == 0)
			commit(writer, &ignored);
	}
	free_writer(writer);
	return result;
}
