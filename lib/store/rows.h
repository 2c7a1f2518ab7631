/* Moves records in and out of their tables, as lib/store/table.h describes them. */
#pragma once

#include "lib/store/database.h"
#include "lib/store/table.h"

struct rows {
	struct database *database;
	sqlite3_stmt *insert[TABLE_COUNT], *erase[TABLE_COUNT], *select[TABLE_COUNT];
	sqlite3_stmt *insert_file, *select_file;
	/* Each row of the `file` table is read only once, since many builds share their sources. */
	struct loaded_file *files;
	/* Holds those files, and the records that the reader caches. */
	struct arena reader_arena;
	/*
	 * The bytes copied into `reader_arena` so far, and into other arenas for the latest record.
	 */
	uint64_t reader_arena_bytes, record_bytes;
};

/* Leaves the statements to database_close(). */
void rows_free(struct rows *rows);

int rows_insert(struct rows *rows, const struct table *table, const void *record,
		struct error *err);
int rows_erase(struct rows *rows, const struct table *table, uint64_t id, struct error *err);
/* Verifies types and the checksum. Returns 1, or 0 if there is no such record, or -1. */
int rows_select(struct rows *rows, const struct table *table, uint64_t id, void *record,
		struct arena *arena, struct error *err);
