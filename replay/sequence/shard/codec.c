#include "replay/sequence/shard/codec.h"

#include <assert.h>
#include <string.h>

#include "lib/util/util.h"

/* This bit of a number's byte says that more bytes follow. */
#define MORE 0x80u

void encode_number(FILE *out, uint64_t value)
{
	for (; value >= MORE; value >>= 7)
		putc((int)(value % MORE | MORE), out);
	putc((int)value, out);
}

void encode_text(FILE *out, const char *text)
{
	size_t size = text ? strlen(text) + 1 : 0;

	encode_number(out, size);
	if (text)
		fwrite(text, 1, size, out);
}

static void encode_item(FILE *out, const struct report_field *field, const void *item)
{
	if (field->kind == ITEM_STRUCT)
		encode_struct(out, field->table, item);
	else if (field->kind == ITEM_TEXT)
		encode_text(out, *(const char *const *)item);
	else
		encode_number(out, field_load(field, item));
}

void encode_struct(FILE *out, const struct field_table *table, const void *record)
{
	for (const struct report_field *field = table->fields; field->name; field++) {
		struct field_items items = field_items(field, record);

		assert(field->limit || !field->names);
		if (field->form == FIELD_LIST || field->form == FIELD_OPTIONAL)
			encode_number(out, items.count);
		for (size_t i = 0; i < items.count; i++)
			encode_item(out, field, items.first + i * field->item_size);
	}
}

uint64_t decode_number(struct decoder *decoder, uint64_t max)
{
	uint64_t value = 0;

	for (unsigned shift = 0; shift < 64 && decoder->at < decoder->end && !decoder->failed;
	     shift += 7) {
		uint8_t byte = (uint8_t)*decoder->at++;

		value |= (uint64_t)(byte % MORE) << shift;
		if (value > max)
			break;
		if (byte < MORE)
			return value;
	}
	decoder->failed = true;
	return 0;
}

/* Every item takes at least one byte, so a count cannot exceed the rest of the input. */
static size_t decode_count(struct decoder *decoder, uint64_t max)
{
	uint64_t count = decode_number(decoder, max);

	if (count <= (uint64_t)(decoder->end - decoder->at))
		return (size_t)count;
	decoder->failed = true;
	return 0;
}

static const char *decode_text_or_null(struct decoder *decoder)
{
	size_t size = decode_count(decoder, SIZE_MAX);
	const char *text = decoder->at;

	if (size && text[size - 1] != '\0')
		decoder->failed = true;
	if (!size || decoder->failed)
		return NULL;
	decoder->at += size;
	return text;
}

const char *decode_text(struct decoder *decoder)
{
	const char *text = decode_text_or_null(decoder);

	return text ? text : "";
}

static uint64_t max_value(const struct report_field *field)
{
	if (field->kind == ITEM_BOOL)
		return 1;
	if (field->limit)
		return field->limit - 1;
	return UINT64_MAX >> (64 - 8 * field->item_size);
}

static void decode_item(struct decoder *decoder, const struct report_field *field, void *item,
			struct arena *arena)
{
	if (field->kind == ITEM_STRUCT)
		decode_struct(decoder, field->table, item, arena);
	else if (field->kind == ITEM_TEXT && field->never_null)
		*(const char **)item = decode_text(decoder);
	else if (field->kind == ITEM_TEXT)
		*(const char **)item = decode_text_or_null(decoder);
	else
		field_store(field, item, decode_number(decoder, max_value(field)));
}

/* Decodes the count of a list or an optional item, and points the member to that many items. */
static void allocate_items(struct decoder *decoder, const struct report_field *field, char *record,
			   struct arena *arena)
{
	size_t count = decode_count(decoder, field->form == FIELD_LIST ? SIZE_MAX : 1);
	void *items = count ? must(arena_alloc(arena, count, field->item_size)) : NULL;

	memcpy(record + field->offset, &items, sizeof items);
	if (field->form == FIELD_LIST)
		memcpy(record + field->count_offset, &count, sizeof count);
}

void decode_struct(struct decoder *decoder, const struct field_table *table, void *record,
		   struct arena *arena)
{
	for (const struct report_field *field = table->fields; field->name; field++) {
		if (field->form == FIELD_LIST || field->form == FIELD_OPTIONAL)
			allocate_items(decoder, field, record, arena);

		struct field_items items = field_items(field, record);
		for (size_t i = 0; i < items.count && !decoder->failed; i++)
			decode_item(decoder, field, (char *)items.first + i * field->item_size,
				    arena);
	}
	if (table->is_sound && !decoder->failed && !table->is_sound(record))
		decoder->failed = true;
}

void digest_fold_table(struct digest *digest, const struct field_table *table)
{
	for (const struct report_field *field = table->fields; field->name; field++) {
		const uint64_t traits[] = {field->form, field->kind, field->length, field->limit};

		digest_fold_text(digest, field->name);
		digest_fold(digest, traits, sizeof traits);
		for (size_t i = 0; field->names && i < field->limit; i++)
			digest_fold_text(digest, field->names[i]);
		if (field->kind == ITEM_STRUCT)
			digest_fold_table(digest, field->table);
	}
	/* Marks the end, so that moving a field out of a nested struct changes the digest. */
	digest_fold_text(digest, "");
}
