/* How records map to rows. The schema, the writer and the reader all follow these descriptions. */
#pragma once

#include "lib/base/arena.h"
#include "lib/store/records.h"

enum field_type {
	/* uint64_t or int64_t */
	FIELD_INTEGER,
	/* An enum, stored as its entry of `words`. */
	FIELD_ENUM,
	FIELD_TEXT,
	/* Text that is never NULL and has no control characters. */
	FIELD_NAME,
	/* struct bytes, stored in the row. */
	FIELD_BYTES,
	/* struct bytes, stored once in the `file` table; the row has the digest. */
	FIELD_FILE,
	FIELD_DIGEST,
};

struct field {
	const char *column;
	enum field_type type;
	size_t offset;
	const char *const *words;
	/* The first format that has the column; 0 if its table always had it. */
	unsigned since;
};

/* An array in a record. Its items are rows of their own table, keyed by owner and position. */
struct list {
	const struct table *table;
	size_t items_offset, count_offset, limit;
};

struct table {
	const char *name;
	/* The index in `tables`. For the table of a record, that is its enum record_kind. */
	unsigned index;
	size_t record_size;
	/* Both arrays end in a zeroed entry. A record's first field is its id. */
	const struct field *fields;
	const struct list *lists;
	/* The first format that has the table; 0 if every format has it. */
	unsigned since;
};

#define TABLE_COUNT (RECORD_KINDS + 9)

/*
 * Loop over the columns or lists that `format` has. Newer ones come last, so the loops stop early.
 */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_FIELDS(field, of, format) \
	for (const struct field *field = (of)->fields; \
	     (field)->column && (field)->since <= (format); (field)++)
#define FOR_LISTS(list, of, format) \
	for (const struct list *list = (of)->lists; \
	     (list)->table && (list)->table->since <= (format); (list)++)
/* NOLINTEND(bugprone-macro-parentheses) */

extern const struct table *const tables[TABLE_COUNT];

static inline bool table_is_list(const struct table *table)
{
	return table->index >= RECORD_KINDS;
}

/* The member of `record` at `offset`. */
#define MEMBER(type, record, offset) (*(type *)((char *)(record) + (offset)))

static inline uint64_t record_id(const void *record)
{
	return *(const uint64_t *)record;
}

static inline size_t list_count(const struct list *list, const void *record)
{
	return MEMBER(size_t, record, list->count_offset);
}

static inline void *list_item(const struct list *list, const void *record, size_t position)
{
	return MEMBER(char *, record, list->items_offset) + position * list->table->record_size;
}

/* The checksum of all fields that the format has, including those of the record's lists. */
uint64_t table_checksum(const struct table *table, const void *record, unsigned format);

/* The index of `word` in `words`, or that of the closing NULL if the word is not there. */
unsigned word_index(const char *const *words, const char *word);
