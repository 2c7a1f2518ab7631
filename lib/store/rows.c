/* Generates the INSERT, DELETE and SELECT of each table, and checks the type of each value read. */
#include "lib/store/rows.h"

#include <inttypes.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct loaded_file {
	struct digest digest;
	struct bytes bytes;
	UT_hash_handle hh;
};

void rows_free(struct rows *rows)
{
	HASH_CLEAR(hh, rows->files);
	arena_free(&rows->reader_arena);
}

static const char *key_column(const struct table *table)
{
	return table_is_list(table) ? "owner" : "id";
}

static int prepare_and_free(struct rows *rows, sqlite3_stmt **stmt, char *sql, struct error *err)
{
	int result = database_prepare(rows->database, stmt, sql, err);

	sqlite3_free(sql);
	return result;
}

static char *insert_sql(const struct rows *rows, const struct table *table)
{
	sqlite3_str *text = sqlite3_str_new(NULL);

	/* Besides its fields, a list item has an owner and a position, and a record a checksum. */
	sqlite3_str_appendf(text, "INSERT INTO %s VALUES(%s", table->name,
			    table_is_list(table) ? "?, ?" : "?");
	FOR_FIELDS(field, table, rows->database->format)
		sqlite3_str_appendall(text, ", ?");
	sqlite3_str_appendall(text, ")");
	return sqlite3_str_finish(text);
}

static int insert_file(struct rows *rows, struct bytes bytes, struct digest *digest,
		       struct error *err)
{
	if (bytes.size > VALUE_MAX_SIZE)
		return fail(err, "a program of %zu bytes is too large to store", bytes.size);
	if (database_prepare(rows->database, &rows->insert_file,
			     "INSERT OR IGNORE INTO file(digest, data) VALUES(?, ?)", err) < 0)
		return -1;
	*digest = digest_of(bytes.data, bytes.size);
	bind_digest(rows->insert_file, 1, digest);
	sqlite3_bind_blob64(rows->insert_file, 2, bytes.data, bytes.size, SQLITE_STATIC);
	return database_run(rows->database, rows->insert_file, err);
}

static int bind_field(struct rows *rows, sqlite3_stmt *stmt, int index, const struct field *field,
		      const void *record, struct error *err)
{
	const void *member = (const char *)record + field->offset;
	const struct bytes *bytes = member;
	struct digest digest;

	switch (field->type) {
	case FIELD_INTEGER:
		sqlite3_bind_int64(stmt, index, *(const int64_t *)member);
		break;
	case FIELD_ENUM:
		sqlite3_bind_text(stmt, index, field->words[*(const unsigned *)member], -1,
				  SQLITE_STATIC);
		break;
	case FIELD_TEXT:
	case FIELD_NAME:
		sqlite3_bind_text(stmt, index, *(const char *const *)member, -1, SQLITE_STATIC);
		break;
	case FIELD_BYTES:
		sqlite3_bind_blob64(stmt, index, bytes->data, bytes->size, SQLITE_STATIC);
		break;
	case FIELD_FILE:
		if (bytes->data && insert_file(rows, *bytes, &digest, err) < 0)
			return -1;
		sqlite3_bind_blob(stmt, index, bytes->data ? digest.bytes : NULL, sizeof digest,
				  SQLITE_TRANSIENT);
		break;
	case FIELD_DIGEST:
		bind_digest(stmt, index, member);
		break;
	}
	return 0;
}

static int insert_row(struct rows *rows, const struct table *table, const void *record,
		      uint64_t owner, size_t position, struct error *err)
{
	sqlite3_stmt **stmt = &rows->insert[table->index];
	int index = 1;

	if (!*stmt && prepare_and_free(rows, stmt, insert_sql(rows, table), err) < 0)
		return -1;
	if (table_is_list(table)) {
		sqlite3_bind_int64(*stmt, index++, (int64_t)owner);
		sqlite3_bind_int64(*stmt, index++, (int64_t)position);
	}
	FOR_FIELDS(field, table, rows->database->format)
		if (bind_field(rows, *stmt, index++, field, record, err) < 0)
			return -1;
	if (!table_is_list(table))
		sqlite3_bind_int64(*stmt, index,
				   (int64_t)table_checksum(table, record, rows->database->format));
	return database_run(rows->database, *stmt, err);
}

int rows_insert(struct rows *rows, const struct table *table, const void *record, struct error *err)
{
	if (insert_row(rows, table, record, 0, 0, err) < 0)
		return -1;
	FOR_LISTS(list, table, rows->database->format)
		for (size_t i = 0; i < list_count(list, record); i++)
			if (insert_row(rows, list->table, list_item(list, record, i),
				       record_id(record), i, err) < 0)
				return -1;
	return 0;
}

int rows_erase(struct rows *rows, const struct table *table, uint64_t id, struct error *err)
{
	sqlite3_stmt **stmt = &rows->erase[table->index];

	if (!*stmt && prepare_and_free(rows, stmt,
				       sqlite3_mprintf("DELETE FROM %s WHERE %s = ?", table->name,
						       key_column(table)),
				       err) < 0)
		return -1;
	sqlite3_bind_int64(*stmt, 1, (int64_t)id);
	if (database_run(rows->database, *stmt, err) < 0)
		return -1;
	FOR_LISTS(list, table, rows->database->format)
		if (rows_erase(rows, list->table, id, err) < 0)
			return -1;
	return 0;
}

/* Crafted rows can share their pages and unfold into gigabytes, so the file's size is the limit. */
static int copy_column(struct rows *rows, sqlite3_stmt *stmt, int column, struct bytes *bytes,
		       struct arena *arena, struct error *err)
{
	const void *data = sqlite3_column_blob(stmt, column);
	size_t size = data ? (size_t)sqlite3_column_bytes(stmt, column) : 0;
	uint64_t *copied =
		arena == &rows->reader_arena ? &rows->reader_arena_bytes : &rows->record_bytes;

	*copied += size;
	if (!database_size_at_least(rows->database, *copied))
		return fail_damaged(rows->database, err, "its records are larger than the file");
	*bytes = (struct bytes){arena_copy(arena, data, size), size};
	return bytes->data ? 0 : fail_no_memory(err);
}

static int load_file(struct rows *rows, struct digest digest, struct bytes *bytes,
		     struct error *err)
{
	struct loaded_file *file;

	HASH_FIND(hh, rows->files, &digest, sizeof digest, file);
	if (file) {
		*bytes = file->bytes;
		return 0;
	}
	if (database_prepare(rows->database, &rows->select_file,
			     "SELECT data FROM file WHERE digest = ?", err) < 0)
		return -1;

	CLEANUP(reset_statement) sqlite3_stmt *stmt = rows->select_file;
	bind_digest(stmt, 1, &digest);
	int found = database_step(rows->database, stmt, err);
	if (found < 0)
		return -1;
	if (!found)
		return fail_damaged(rows->database, err, "a program's code is missing");

	if (copy_column(rows, stmt, 0, bytes, &rows->reader_arena, err) < 0)
		return -1;
	file = arena_alloc(&rows->reader_arena, 1, sizeof *file);
	if (!file)
		return fail_no_memory(err);
	if (!digest_matches(digest, bytes->data, bytes->size))
		return fail_damaged(rows->database, err,
				    "a program's code does not match its hash");
	*file = (struct loaded_file){.digest = digest, .bytes = *bytes};
	HASH_ADD(hh, rows->files, digest, sizeof digest, file);
	return 0;
}

static bool is_name(struct bytes text)
{
	const unsigned char *at = text.data;

	/* Refuses C0 controls, DEL, and C1 controls in UTF-8. A NUL follows the last byte. */
	for (size_t i = 0; i < text.size; i++)
		if (at[i] < ' ' || at[i] == 0x7f || (at[i] == 0xc2 && at[i + 1] < 0xa0))
			return false;
	return true;
}

/* Returns 1, or 0 if the column's value is impossible for the field, or -1 on failure. */
static int read_field(struct rows *rows, sqlite3_stmt *stmt, int column, const struct field *field,
		      void *record, struct arena *arena, struct error *err)
{
	void *member = (char *)record + field->offset;
	int type = sqlite3_column_type(stmt, column);
	struct digest digest;
	struct bytes text;

	switch (field->type) {
	case FIELD_INTEGER:
		*(int64_t *)member = sqlite3_column_int64(stmt, column);
		return type == SQLITE_INTEGER;
	case FIELD_ENUM:
		*(unsigned *)member =
			word_index(field->words, (const char *)sqlite3_column_text(stmt, column));
		return field->words[*(unsigned *)member] != NULL;
	case FIELD_TEXT:
	case FIELD_NAME:
		if (type != SQLITE_TEXT)
			return type == SQLITE_NULL && field->type == FIELD_TEXT;
		if (copy_column(rows, stmt, column, &text, arena, err) < 0)
			return -1;
		*(const char **)member = text.data;
		return field->type == FIELD_TEXT || is_name(text);
	case FIELD_BYTES:
		if (type != SQLITE_BLOB)
			return type == SQLITE_NULL;
		return copy_column(rows, stmt, column, member, arena, err) < 0 ? -1 : 1;
	case FIELD_FILE:
		if (!column_digest(stmt, column, &digest))
			return 0;
		if (!digest_is_none(digest) && load_file(rows, digest, member, err) < 0)
			return -1;
		return 1;
	case FIELD_DIGEST:
		break;
	}
	return column_digest(stmt, column, member);
}

/* Returns the index of the column after the fields, or -1. */
static int read_fields(struct rows *rows, sqlite3_stmt *stmt, const struct table *table,
		       void *record, struct arena *arena, struct error *err)
{
	int column = table_is_list(table) ? 2 : 0;

	memset(record, 0, table->record_size);
	FOR_FIELDS(field, table, rows->database->format) {
		int fits = read_field(rows, stmt, column++, field, record, arena, err);

		if (fits < 0)
			return -1;
		if (!fits)
			return fail_damaged(
				rows->database, err, "%s.%s holds %s", table->name, field->column,
				field->type == FIELD_NAME ? "control characters or no text"
							  : "an impossible value");
	}
	return column;
}

static sqlite3_stmt *begin_select(struct rows *rows, const struct table *table, uint64_t id,
				  struct error *err)
{
	sqlite3_stmt **stmt = &rows->select[table->index];

	if (!*stmt &&
	    prepare_and_free(rows, stmt,
			     sqlite3_mprintf("SELECT * FROM %s WHERE %s = ?%s", table->name,
					     key_column(table),
					     table_is_list(table) ? " ORDER BY position" : ""),
			     err) < 0)
		return NULL;
	sqlite3_bind_int64(*stmt, 1, (int64_t)id);
	return *stmt;
}

static int read_list(struct rows *rows, const struct list *list, void *record, struct arena *arena,
		     struct error *err)
{
	CLEANUP(reset_statement)
	sqlite3_stmt *stmt = begin_select(rows, list->table, record_id(record), err);
	void **items = &MEMBER(void *, record, list->items_offset);
	size_t *count = &MEMBER(size_t, record, list->count_offset);
	int more = -1;

	while (stmt && (more = database_step(rows->database, stmt, err)) > 0) {
		if (*count == list->limit)
			return fail_damaged(rows->database, err, "a record has over %zu %s rows",
					    list->limit, list->table->name);
		if (sqlite3_column_int64(stmt, 1) != (int64_t)*count)
			return fail_damaged(rows->database, err,
					    "a row of the %s table is missing or repeated",
					    list->table->name);
		*items = arena_grow(arena, *items, *count, list->table->record_size);
		if (!*items)
			return fail_no_memory(err);
		if (read_fields(rows, stmt, list->table, list_item(list, record, (*count)++), arena,
				err) < 0)
			return -1;
	}
	return more;
}

int rows_select(struct rows *rows, const struct table *table, uint64_t id, void *record,
		struct arena *arena, struct error *err)
{
	if (table->since > rows->database->format)
		return 0;

	/* The statement stays open while the lists are read, so that a live file cannot change. */
	CLEANUP(reset_statement) sqlite3_stmt *stmt = begin_select(rows, table, id, err);
	int found = stmt ? database_step(rows->database, stmt, err) : -1;

	if (found <= 0)
		return found;

	rows->record_bytes = 0;
	int column = read_fields(rows, stmt, table, record, arena, err);
	if (column < 0)
		return -1;
	if (record_id(record) != id)
		return fail_damaged(rows->database, err, "the %s table is out of order",
				    table->name);
	FOR_LISTS(list, table, rows->database->format)
		if (read_list(rows, list, record, arena, err) < 0)
			return -1;
	if (HASHES_ARE_CHECKED && (uint64_t)sqlite3_column_int64(stmt, column) !=
					  table_checksum(table, record, rows->database->format))
		return fail_damaged(rows->database, err,
				    "%s %" PRIu64 " does not match its checksum", table->name, id);
	return 1;
}
