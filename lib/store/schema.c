/*
 * Creates the schema of any format. To verify a file, it creates the same format in memory and
 * compares the SQL text. So the text of a released table, index or view must never change.
 */
#include "lib/store/schema.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/store/table.h"

/* Small pages keep a nearly empty capture small. The writer enlarges them as the file grows. */
#define FIRST_PAGE_SIZE 1024

/* Chunks lie in packs because a row of exactly 64 KiB would waste an eighth of its pages. */
static const char storage[] =
	"CREATE TABLE file(id INTEGER PRIMARY KEY, digest BLOB UNIQUE, data BLOB);"
	"CREATE TABLE pack(id INTEGER PRIMARY KEY, data BLOB);"
	"CREATE TABLE chunk(digest BLOB PRIMARY KEY, size INTEGER, codec INTEGER, pack INTEGER,"
	" start INTEGER, stored_size INTEGER) WITHOUT ROWID;"
	"CREATE INDEX launch_order ON command(launch, kernel, state) WHERE launch >= 0;";

/* The views are for people who use sqlite3. The reader never evaluates them. */
static const char views[] =
	"CREATE VIEW launches AS SELECT launch, kernel.name AS kernel, kernel.build,"
	" device.name AS device, queue, thread, state, reason, dimensions,"
	" global_x, global_y, global_z, local_x, local_y, local_z, offset_x, offset_y, offset_z,"
	" start_ns, duration_ns"
	" FROM command JOIN kernel ON kernel.id = command.kernel"
	" JOIN queue ON queue.id = command.queue JOIN device ON device.id = queue.device"
	" WHERE launch >= 0;"

	"CREATE VIEW builds AS SELECT build.id AS build, program, device.name AS device, step, "
	"form,"
	" requested, passed, reported, status, log,"
	" CASE form WHEN 'source' THEN CAST(file.data AS TEXT) END AS source"
	" FROM build JOIN device ON device.id = build.device"
	" LEFT JOIN file ON file.digest = build.code;"

	"CREATE VIEW arguments AS SELECT launch, kernel.name AS kernel, argument.position AS arg,"
	" nullif(parameter.name, '') AS name, argument.kind, argument.size, argument.value,"
	" nullif(argument.memory, 0) AS memory, before_digest != after_digest AS changed"
	" FROM command JOIN kernel ON kernel.id = command.kernel"
	" JOIN argument ON argument.owner = command.id"
	" LEFT JOIN parameter ON parameter.owner = kernel.id"
	" AND parameter.position = argument.position"
	" LEFT JOIN access ON argument.memory != 0 AND access.owner = command.id"
	" AND access.position = argument.access"
	" WHERE launch >= 0;";

/* This view exists from format 2 on. */
static const char failed_calls_view[] =
	"CREATE VIEW failed_calls AS SELECT call, status, kernel, cause, recovery, count,"
	" launches_before, (SELECT group_concat(name || ' = ' || value, ', ') FROM call_argument"
	" WHERE owner = failed_call.id) AS arguments FROM failed_call;";

static int create_table(struct database *database, const struct table *table, struct error *err)
{
	static const char *const types[] = {
		[FIELD_INTEGER] = "INTEGER", [FIELD_ENUM] = "TEXT",  [FIELD_TEXT] = "TEXT",
		[FIELD_NAME] = "TEXT",	     [FIELD_BYTES] = "BLOB", [FIELD_FILE] = "BLOB",
		[FIELD_DIGEST] = "BLOB",
	};
	bool is_list = table_is_list(table);
	sqlite3_str *text = sqlite3_str_new(NULL);

	sqlite3_str_appendf(text, "CREATE TABLE %s(%s", table->name,
			    is_list ? "owner INTEGER, position INTEGER, " : "");
	FOR_FIELDS(field, table, database->format)
		sqlite3_str_appendf(text, "%s %s%s, ", field->column, types[field->type],
				    !is_list && field == table->fields ? " PRIMARY KEY" : "");
	sqlite3_str_appendall(text, is_list ? "PRIMARY KEY(owner, position)) WITHOUT ROWID"
					    : "checksum INTEGER)");

	char *sql = sqlite3_str_finish(text);
	int result = sql ? database_exec(database, sql, err) : fail_no_memory(err);
	sqlite3_free(sql);
	return result;
}

int schema_create(struct database *database, unsigned format, struct error *err)
{
	char header[128];

	sqlite3_snprintf(sizeof header, header,
			 "PRAGMA page_size = %d; BEGIN; PRAGMA application_id = %d;"
			 "PRAGMA user_version = %u",
			 FIRST_PAGE_SIZE, FORMAT_APPLICATION_ID, format);
	database->format = format;
	if (database_exec(database, header, err) < 0)
		return -1;
	for (size_t i = 0; i < TABLE_COUNT; i++)
		if (tables[i]->since <= format && create_table(database, tables[i], err) < 0)
			return -1;
	if (database_exec(database, storage, err) < 0 || database_exec(database, views, err) < 0 ||
	    (format >= 2 && database_exec(database, failed_calls_view, err) < 0))
		return -1;
	return database_exec(database, "COMMIT", err);
}

static int read_header(const char *path, struct sqlite_header *header, struct error *err)
{
	struct stat info;
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY), result = 0;

	if (fd < 0)
		return fail(err, "%s: %s", path, strerror(errno));
	if (fstat(fd, &info) < 0 || (S_ISREG(info.st_mode) && read(fd, header, sizeof *header) < 0))
		result = fail(err, "%s: %s", path, strerror(errno));
	else if (!S_ISREG(info.st_mode))
		result = fail(err, "%s: not a capture but a %s", path,
			      S_ISDIR(info.st_mode) ? "directory" : "special file");
	else if (!info.st_size)
		result = fail(err, "%s: not a capture: the file is empty", path);
	close(fd);
	return result;
}

bool schema_is_capture(const char *path)
{
	struct sqlite_header header = {0};
	struct error ignored;

	return read_header(path, &header, &ignored) == 0 &&
	       be32toh(header.application_id) == FORMAT_APPLICATION_ID;
}

int schema_identify(const char *path, struct error *err)
{
	struct sqlite_header header = {0};

	if (read_header(path, &header, err) < 0)
		return -1;
	if (memcmp(header.magic, "SQLite format 3", sizeof header.magic) != 0)
		return fail(err, "%s: not a cldiverge capture", path);
	if (be32toh(header.application_id) != FORMAT_APPLICATION_ID)
		return fail(err, "%s: an SQLite database, but not a cldiverge capture", path);

	uint32_t version = be32toh(header.user_version);
	if (version > FORMAT_CURRENT)
		return fail(err,
			    "%s: capture format %" PRIu32
			    " is newer than this cldiverge, which reads"
			    " up to format %d; upgrade cldiverge",
			    path, version, FORMAT_CURRENT);
	if (version < FORMAT_OLDEST)
		return fail(err, "%s: damaged capture: there is no format %" PRIu32, path, version);
	/* Reading a database in WAL mode would create two more files beside it. */
	if (header.read_version != 1)
		return fail(err, "%s: damaged capture: it was switched to a write-ahead log", path);
	return 0;
}

static bool same_text(sqlite3_stmt *a, sqlite3_stmt *b, int column)
{
	const char *left = (const char *)sqlite3_column_text(a, column);
	const char *right = (const char *)sqlite3_column_text(b, column);

	return left && right ? strcmp(left, right) == 0 : left == right;
}

static int compare_schemas(struct database *database, struct database *expected, struct error *err)
{
	static const char sql[] = "SELECT type, name, sql FROM sqlite_master ORDER BY name";
	CLEANUP(finalize_statement) sqlite3_stmt *found = NULL;
	CLEANUP(finalize_statement) sqlite3_stmt *wanted = NULL;

	if (database_prepare(database, &found, sql, err) < 0 ||
	    database_prepare(expected, &wanted, sql, err) < 0)
		return -1;
	for (;;) {
		int has = database_step(database, found, err);
		if (has < 0)
			return -1;

		int should = database_step(expected, wanted, err);
		if (should < 0)
			return -1;
		if (!has && !should)
			return 0;
		if (has && should && same_text(found, wanted, 0) && same_text(found, wanted, 1) &&
		    same_text(found, wanted, 2))
			continue;

		const char *name = has ? (const char *)sqlite3_column_text(found, 1) : NULL;
		const char *expected_name =
			should ? (const char *)sqlite3_column_text(wanted, 1) : NULL;
		if (expected_name && (!has || (name && strcmp(expected_name, name) < 0)))
			return fail_damaged(database, err, "the %s '%s' is missing",
					    sqlite3_column_text(wanted, 0), expected_name);
		return fail_damaged(database, err, "the %s '%s' is not part of the format",
				    sqlite3_column_text(found, 0), name);
	}
}

int schema_verify(struct database *database, struct error *err)
{
	struct database expected;
	int64_t format;

	if (database_integer(database, "PRAGMA user_version", &format, err) < 0)
		return -1;
	/* Rolling back a journal may have changed what schema_identify() saw. */
	if (format < FORMAT_OLDEST || format > FORMAT_CURRENT)
		return fail_damaged(database, err, "there is no format %" PRId64, format);
	database->format = (unsigned)format;

	int result = database_open(&expected, database->path,
				   SQLITE_OPEN_MEMORY | SQLITE_OPEN_READWRITE, err);

	if (result == 0)
		result = schema_create(&expected, database->format, err);
	if (result == 0)
		result = compare_schemas(database, &expected, err);
	database_close(&expected);
	return result;
}
