/* Opens a connection with defensive settings, and turns SQLite's errors into messages. */
#include "lib/store/database.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/store/vfs.h"

#define BUSY_TIMEOUT_MS 30000

int database_open(struct database *database, const char *path, int flags, struct error *err)
{
	*database = (struct database){.path = strdup(path)};
	if (!database->path)
		return fail_no_memory(err);

	/* With "./" in front, SQLite takes ":memory:" or "file:x" for an ordinary file name. */
	char *name = sqlite3_mprintf("%s%s", path[0] == '/' ? "" : "./", path);
	int status =
		name ? sqlite3_open_v2(name, &database->db, flags | SQLITE_OPEN_NOMUTEX, vfs_name())
		     : SQLITE_NOMEM;
	sqlite3_free(name);
	if (status != SQLITE_OK)
		return fail_database(database, err);

	sqlite3_extended_result_codes(database->db, 1);
	sqlite3_busy_timeout(database->db, BUSY_TIMEOUT_MS);
	sqlite3_db_config(database->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
	sqlite3_db_config(database->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
#if SQLITE_VERSION_NUMBER >= 3031000
	/* These are a second defence. schema_verify() refuses any foreign view or trigger. */
	sqlite3_db_config(database->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
	sqlite3_db_config(database->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
#endif
	sqlite3_limit(database->db, SQLITE_LIMIT_LENGTH, (int)(VALUE_MAX_SIZE + KIB(1)));
	sqlite3_limit(database->db, SQLITE_LIMIT_SQL_LENGTH, (int)KIB(64));
	return 0;
}

void database_close(struct database *database)
{
	for (sqlite3_stmt *stmt; database->db && (stmt = sqlite3_next_stmt(database->db, NULL));)
		sqlite3_finalize(stmt);
	sqlite3_close(database->db);
	free(database->path);
	*database = (struct database){0};
}

sqlite3_file *database_file(struct database *database)
{
	sqlite3_file *file = NULL;

	sqlite3_file_control(database->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
	return file;
}

bool database_size_at_least(struct database *database, uint64_t bytes)
{
	if (bytes > database->known_size) {
		sqlite3_file *file = database_file(database);
		sqlite3_int64 size;

		if (file->pMethods->xFileSize(file, &size) == SQLITE_OK)
			database->known_size = (uint64_t)size;
	}
	return bytes <= database->known_size;
}

int database_exec(struct database *database, const char *sql, struct error *err)
{
	if (sqlite3_exec(database->db, sql, NULL, NULL, NULL) != SQLITE_OK)
		return fail_database(database, err);
	return 0;
}

int database_prepare(struct database *database, sqlite3_stmt **stmt, const char *sql,
		     struct error *err)
{
	if (*stmt)
		return 0;
	if (!sql)
		return fail_no_memory(err);
	if (sqlite3_prepare_v2(database->db, sql, -1, stmt, NULL) != SQLITE_OK)
		return fail_database(database, err);
	return 0;
}

int database_step(struct database *database, sqlite3_stmt *stmt, struct error *err)
{
	database->instructions = 0;

	int status = sqlite3_step(stmt);
	if (status != SQLITE_ROW && status != SQLITE_DONE)
		return fail_database(database, err);
	return status == SQLITE_ROW;
}

int database_run(struct database *database, sqlite3_stmt *stmt, struct error *err)
{
	int result = database_step(database, stmt, err);

	sqlite3_reset(stmt);
	return result < 0 ? -1 : 0;
}

int database_integer(struct database *database, const char *sql, int64_t *value, struct error *err)
{
	CLEANUP(finalize_statement) sqlite3_stmt *stmt = NULL;

	if (database_prepare(database, &stmt, sql, err) < 0 ||
	    database_step(database, stmt, err) < 0)
		return -1;
	*value = sqlite3_column_int64(stmt, 0);
	return 0;
}

/* After a failed commit, SQLite has the errno only in the file object, not in the connection. */
static int last_errno_of(struct database *database)
{
	int error_number = database->db ? sqlite3_system_errno(database->db) : 0;

	if (database->db && !error_number && (sqlite3_errcode(database->db) & 0xff) == SQLITE_IOERR)
		sqlite3_file_control(database->db, "main", SQLITE_FCNTL_LAST_ERRNO, &error_number);
	return error_number;
}

void database_last_error(struct database *database, struct error *err)
{
	int code = sqlite3_errcode(database->db) & 0xff;
	int error_number = last_errno_of(database);

	if (code == SQLITE_CORRUPT || code == SQLITE_ERROR || code == SQLITE_NOTADB ||
	    code == SQLITE_TOOBIG)
		database_damage_error(database, err, "%s", sqlite3_errmsg(database->db));
	else if (code == SQLITE_INTERRUPT)
		database_damage_error(database, err, "a table has impossibly many rows");
	else if (code == SQLITE_BUSY)
		error_set(err, "%s: another process is writing it; try again", database->path);
	else if (code == SQLITE_FULL)
		error_set(err, "%s: the disk is full", database->path);
	else if (error_number && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN))
		error_set(err, "%s: %s", database->path, strerror(error_number));
	else
		error_set(err, "%s: %s", database->path, sqlite3_errmsg(database->db));
}

void database_damage_error(struct database *database, struct error *err, const char *format, ...)
{
	char detail[sizeof err->text];
	va_list args;

	va_start(args, format);
	vsnprintf(detail, sizeof detail, format, args);
	va_end(args);
	error_set(err, "%s: damaged capture: %s", database->path, detail);
}

void bind_digest(sqlite3_stmt *stmt, int index, const struct digest *digest)
{
	sqlite3_bind_blob(stmt, index, digest_is_none(*digest) ? NULL : digest->bytes,
			  sizeof digest->bytes, SQLITE_STATIC);
}

bool column_digest(sqlite3_stmt *stmt, int column, struct digest *digest)
{
	int type = sqlite3_column_type(stmt, column);

	*digest = (struct digest){0};
	if (type != SQLITE_BLOB || sqlite3_column_bytes(stmt, column) != sizeof digest->bytes)
		return type == SQLITE_NULL;
	memcpy(digest->bytes, sqlite3_column_blob(stmt, column), sizeof digest->bytes);
	return true;
}
