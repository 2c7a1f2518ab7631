/* An SQLite connection to a capture, and the small helpers that all of the store uses. */
#pragma once

#include <sqlite3.h>

#include "lib/base/error.h"
#include "lib/store/digest.h"

/* The limit on a source, a binary or any other single value. */
#define VALUE_MAX_SIZE MIB(512)

struct database {
	sqlite3 *db;
	/* The path as the user gave it, for messages. */
	char *path;
	/* The format's number, which schema_create() or schema_verify() sets. */
	unsigned format;
	/* The size of the file when it was last measured. */
	uint64_t known_size;
	/* The instructions of SQLite's virtual machine in the current step; see untrusted.c. */
	uint64_t instructions;
};

/* `flags` are SQLITE_OPEN_ bits. Call database_close() even after a failure. */
int database_open(struct database *database, const char *path, int flags, struct error *err);
/* Also finalizes every statement. */
void database_close(struct database *database);

sqlite3_file *database_file(struct database *database);
/* Whether the file, which may be growing, has at least this many bytes. */
bool database_size_at_least(struct database *database, uint64_t bytes);

int database_exec(struct database *database, const char *sql, struct error *err);
/* Prepares *stmt unless that has been done. A NULL `sql` means that memory has run out. */
int database_prepare(struct database *database, sqlite3_stmt **stmt, const char *sql,
		     struct error *err);
/* Returns 1 for a row, 0 at the end, or -1. */
int database_step(struct database *database, sqlite3_stmt *stmt, struct error *err);
/* Steps a statement that gives no rows, and resets it. */
int database_run(struct database *database, sqlite3_stmt *stmt, struct error *err);
/* Runs a query, and gives the first column of its first row. */
int database_integer(struct database *database, const char *sql, int64_t *value, struct error *err);

/* Sets `err` from the connection's last failure. */
void database_last_error(struct database *database, struct error *err);
/* Sets `err` to "PATH: damaged capture: " and the formatted text. */
void database_damage_error(struct database *database, struct error *err, const char *format, ...)
	PRINTF(3, 4);

#define fail_database(database, err) (database_last_error(database, err), -1)
#define fail_damaged(database, err, ...) (database_damage_error(database, err, __VA_ARGS__), -1)

void bind_digest(sqlite3_stmt *stmt, int index, const struct digest *digest);
/* False if the column holds neither a digest nor NULL. */
bool column_digest(sqlite3_stmt *stmt, int column, struct digest *digest);

static inline void finalize_statement(sqlite3_stmt **stmt)
{
	sqlite3_finalize(*stmt);
}

static inline void reset_statement(sqlite3_stmt **stmt)
{
	sqlite3_reset(*stmt);
}
