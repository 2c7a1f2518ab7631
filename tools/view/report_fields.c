#include "tools/view/report_fields.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "lib/base/number.h"
#include "lib/util/util.h"
#include "tools/json.h"

static json_t *item_json(const struct report_field *field, const void *item)
{
	switch (field->kind) {
	case ITEM_BOOL:
		return json_boolean(*(const bool *)item);
	case ITEM_UNSIGNED:
		if (field->names)
			return json_text(field->names[field_load(field, item)]);
		return json_unsigned(field_load(field, item));
	case ITEM_SIGNED:
		if (field->is_index)
			return json_index(*(const int64_t *)item);
		return json_integer(*(const int64_t *)item);
	case ITEM_DOUBLE:
		return json_double(*(const double *)item);
	case ITEM_TEXT:
		return json_text(*(const char *const *)item);
	default:
		return fields_json(field->table, item);
	}
}

static json_t *field_json(const struct report_field *field, const void *record)
{
	struct field_items items = field_items(field, record);

	if (field->form == FIELD_SINGLE || field->form == FIELD_OPTIONAL)
		return items.count ? item_json(field, items.first) : json_null();

	json_t *array = must(json_array());
	for (size_t i = 0; i < items.count; i++)
		json_append(array, item_json(field, items.first + i * field->item_size));
	return array;
}

void json_add_fields_through(json_t *object, const struct field_table *table, const void *record,
			     const char *last_key)
{
	for (const struct report_field *field = table->fields; field->name; field++) {
		if (!field->key)
			continue;

		bool is_omitted = field->omit_if_empty && field_is_empty(field, record);
		if (!is_omitted && !json_object_get(object, field->key))
			json_set(object, field->key, field_json(field, record));
		if (last_key && strcmp(field->key, last_key) == 0)
			return;
	}
	assert(!last_key);
}

void json_add_fields(json_t *object, const struct field_table *table, const void *record)
{
	json_add_fields_through(object, table, record, NULL);
}

json_t *fields_json(const struct field_table *table, const void *record)
{
	json_t *object = must(json_object());

	json_add_fields(object, table, record);
	return object;
}

json_t *fields_json_array(const struct field_table *table, const void *records, size_t count)
{
	json_t *array = must(json_array());

	for (size_t i = 0; i < count; i++)
		json_append(array, fields_json(table, (const char *)records + i * table->size));
	return array;
}

const char *labelled_value(const struct report_field *field, const void *record,
			   struct arena *arena)
{
	const void *item = (const char *)record + field->offset;

	if (!field->label || field_is_empty(field, record))
		return NULL;
	assert(field->form == FIELD_SINGLE && field->kind != ITEM_STRUCT);
	switch (field->kind) {
	case ITEM_BOOL:
		return "yes";
	case ITEM_UNSIGNED:
		if (field->names)
			return field->names[field_load(field, item)];
		return must(arena_strdup(arena, number_grouped(field_load(field, item)).text));
	case ITEM_SIGNED:
		return must(arena_printf(arena, "%" PRId64, *(const int64_t *)item));
	case ITEM_DOUBLE:
		return must(arena_printf(arena, "%.3g", *(const double *)item));
	default:
		return *(const char *const *)item;
	}
}

const char *labelled_values(const struct field_table *table, const void *record,
			    struct arena *arena)
{
	const char *text = "";

	for (const struct report_field *field = table->fields; field->name; field++) {
		const char *value = labelled_value(field, record, arena);

		if (value)
			text = must(arena_printf(arena, "%s%s%s: %s", text, *text ? ",  " : "",
						 field->label, value));
	}
	return text;
}
