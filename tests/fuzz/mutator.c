/*
 * Most changes to an SQLite file's bytes end at its header or schema. So this changes rows through
 * SQL as well, and keeps changes of bytes from shifting the pages after them.
 */
#include <sqlite3.h>
#include <stdlib.h>

#include "lib/store/table.h"

#define PICK(array) ((array)[below(COUNT_OF(array))])
#define PATCH_SIZE 64

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* What a cell may become; "?1" is its old value and "?2" another row's. */
static const char *const values[] = {
	"NULL",
	"0",
	"1",
	"-1",
	"abs(?3) % 20",
	"?3",
	"?1 + 1",
	"?1 - 1",
	"?1 * 2",
	"1 << abs(?3) % 64",
	"?2",
	"''",
	"x''",
	"'/a/../b'",
	"?1 || char(27)",
	"1 << 40",
	"'/include'",
	"zeroblob(16)",
	"zeroblob(12)",
	"substr(?1, 2)",
};

static unsigned seed;

static size_t below(size_t bound)
{
	return (size_t)rand_r(&seed) % bound;
}

static const char *pick_word(const char *const *words)
{
	return words[below(word_index(words, NULL))];
}

static const struct field *pick_field(const struct field *fields)
{
	size_t count = 1;

	while (fields[count].column)
		count++;
	return &fields[below(count)];
}

static void bind_cell(sqlite3 *db, sqlite3_stmt *target, int index, const char *table,
		      const char *column, size_t row)
{
	char *sql = sqlite3_mprintf("SELECT %s FROM %s LIMIT 1 OFFSET %d", column, table, (int)row);
	sqlite3_stmt *stmt = NULL;

	sqlite3_prepare_v2(db, sql, -1, &stmt, NULL);
	if (sqlite3_step(stmt) == SQLITE_ROW)
		sqlite3_bind_value(target, index, sqlite3_column_value(stmt, 0));
	sqlite3_finalize(stmt);
	sqlite3_free(sql);
}

static void change_cell(sqlite3 *db)
{
	static const struct field chunk_fields[] = {
		{.column = "digest"},
		{.column = "size"},
		{.column = "codec"},
		{.column = "pack"},
		{.column = "start"},
		{.column = "stored_size"},
		{0},
	};
	static const struct table chunks = {.name = "chunk", .fields = chunk_fields};
	const struct table *table = below(10) ? PICK(tables) : &chunks;
	const struct field *field = pick_field(table->fields);
	const char *key = table == &chunks	 ? "digest"
			  : table_is_list(table) ? "owner, position"
						 : "id";
	size_t row = below(1 + below(12));
	char *change = below(12)
			       ? sqlite3_mprintf("UPDATE OR REPLACE %s SET %s = %s", table->name,
						 field->column, field->words ? "?3" : PICK(values))
			       : sqlite3_mprintf("DELETE FROM %s", table->name);
	char *sql = sqlite3_mprintf("%z WHERE (%s) IN (SELECT %s FROM %s LIMIT 1 OFFSET %d)",
				    change, key, key, table->name, (int)row);
	sqlite3_stmt *stmt = NULL;

	if (sqlite3_prepare_v2(db, sql, -1, &stmt, NULL) == SQLITE_OK) {
		bind_cell(db, stmt, 1, table->name, field->column, row);
		bind_cell(db, stmt, 2, table->name, field->column, below(row + 2));
		if (field->words)
			sqlite3_bind_text(stmt, 3, pick_word(field->words), -1, SQLITE_STATIC);
		else
			sqlite3_bind_int(stmt, 3, rand_r(&seed));
		sqlite3_step(stmt);
	}
	sqlite3_finalize(stmt);
	sqlite3_free(sql);
}

static int give_up(void *context)
{
	(void)context;
	return 1;
}

static size_t change_rows(uint8_t *data, size_t size, size_t max_size)
{
	sqlite3_int64 new_size = 0;
	sqlite3 *db;

	sqlite3_open(":memory:", &db);
	sqlite3_progress_handler(db, 100000, give_up, NULL);
	sqlite3_deserialize(db, "main", data, (sqlite3_int64)size, (sqlite3_int64)max_size, 0);
	sqlite3_exec(db, "PRAGMA cell_size_check = 1", NULL, NULL, NULL);
	for (size_t changes = 1 + below(3); changes; changes--)
		change_cell(db);
	sqlite3_serialize(db, "main", &new_size, SQLITE_SERIALIZE_NOCOPY);
	sqlite3_close(db);
	return new_size > 0 ? (size_t)new_size : size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned first_seed)
{
	seed = first_seed;
	if (size <= PATCH_SIZE || !below(20))
		return LLVMFuzzerMutate(data, size, max_size);
	if (below(2))
		return change_rows(data, size, max_size);

	size_t length = 1 + below(PATCH_SIZE);
	LLVMFuzzerMutate(data + below(size - length), length, length);
	return size;
}
