/* The checksum and the deep copy of any record, driven by its table's description. */
#include "lib/store/table.h"

#include <endian.h>

static uint64_t add_integer(uint64_t sum, uint64_t value)
{
	value = htole64(value);
	return checksum_add(sum, &value, sizeof value);
}

static uint64_t add_bytes(uint64_t sum, const void *data, size_t size)
{
	return data ? checksum_add(sum + 1, data, size) : add_integer(sum, 0);
}

static uint64_t add_field(uint64_t sum, const struct field *field, const void *record)
{
	const char *text;
	struct bytes bytes;

	switch (field->type) {
	case FIELD_INTEGER:
		return add_integer(sum, MEMBER(uint64_t, record, field->offset));
	case FIELD_ENUM:
		text = field->words[MEMBER(unsigned, record, field->offset)];
		return add_bytes(sum, text, strlen(text));
	case FIELD_TEXT:
	case FIELD_NAME:
		text = MEMBER(const char *, record, field->offset);
		return add_bytes(sum, text, text ? strlen(text) : 0);
	case FIELD_BYTES:
	case FIELD_FILE:
		bytes = MEMBER(struct bytes, record, field->offset);
		return add_bytes(sum, bytes.data, bytes.size);
	case FIELD_DIGEST:
		break;
	}
	return add_bytes(sum, &MEMBER(struct digest, record, field->offset), sizeof(struct digest));
}

static uint64_t add_record(uint64_t sum, const struct table *table, const void *record,
			   unsigned format)
{
	FOR_FIELDS(field, table, format)
		sum = add_field(sum, field, record);
	FOR_LISTS(list, table, format) {
		sum = add_integer(sum, list_count(list, record));
		for (size_t i = 0; i < list_count(list, record); i++)
			sum = add_record(sum, list->table, list_item(list, record, i), format);
	}
	return sum;
}

uint64_t table_checksum(const struct table *table, const void *record, unsigned format)
{
	return add_record(0, table, record, format);
}

/* Replaces everything that `record` points to with a copy in `arena`. */
static void copy_members(const struct table *table, void *record, struct arena *arena)
{
	for (const struct field *field = table->fields; field->column; field++) {
		if (field->type == FIELD_TEXT || field->type == FIELD_NAME) {
			const char **text = &MEMBER(const char *, record, field->offset);

			*text = arena_strdup(arena, *text);
		} else if (field->type == FIELD_BYTES || field->type == FIELD_FILE) {
			struct bytes *bytes = &MEMBER(struct bytes, record, field->offset);

			if (bytes->data)
				bytes->data = arena_copy(arena, bytes->data, bytes->size);
		}
	}
	for (const struct list *list = table->lists; list->table; list++) {
		void **items = &MEMBER(void *, record, list->items_offset);
		size_t count = list_count(list, record);

		*items = count ? arena_copy(arena, *items, count * list->table->record_size) : NULL;
		for (size_t i = 0; *items && i < count; i++)
			copy_members(list->table, list_item(list, record, i), arena);
	}
}

void *record_copy(enum record_kind kind, const void *record, struct arena *arena)
{
	void *copy = arena_copy(arena, record, tables[kind]->record_size);

	if (copy)
		copy_members(tables[kind], copy, arena);
	return arena->failed ? NULL : copy;
}

unsigned word_index(const char *const *words, const char *word)
{
	unsigned index = 0;

	while (words[index] && (!word || strcmp(words[index], word) != 0))
		index++;
	return index;
}
