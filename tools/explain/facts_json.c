/* Follows the tables of fact_tables.h in both directions. */
#include "tools/explain/facts_json.h"

#include "analysis/explain/facts/fact_tables.h"
#include "lib/util/util.h"
#include "tools/json.h"

static const char *const answer_names[ANSWERS] = {"not measured", "no", "yes"};

static void write_members(json_t *object, const struct field_table *table, const void *record);
static void read_members(const json_t *object, const struct field_table *table, void *record,
			 struct arena *arena);

static json_t *write_item(const struct report_field *field, const void *item)
{
	if (field->kind == ITEM_BOOL)
		return json_boolean(*(const bool *)item);
	if (field->kind == ITEM_DOUBLE)
		return json_double(*(const double *)item);
	if (field->kind == ITEM_TEXT)
		return json_text(*(const char *const *)item);
	if (field->kind != ITEM_STRUCT)
		return json_integer((json_int_t)field_load(field, item));

	json_t *object = must(json_object());
	write_members(object, field->table, item);
	return object;
}

static void write_members(json_t *object, const struct field_table *table, const void *record)
{
	for (const struct report_field *field = table->fields; field->name; field++) {
		if (field_is_empty(field, record))
			continue;

		struct field_items items = field_items(field, record);
		bool is_array = field->form == FIELD_ARRAY || field->form == FIELD_LIST;
		json_t *value = is_array ? must(json_array()) : write_item(field, items.first);

		for (size_t i = 0; is_array && i < items.count; i++)
			json_append(value, write_item(field, items.first + i * field->item_size));
		if (field->form == FIELD_SINGLE && json_is_object(value) &&
		    !json_object_size(value))
			json_decref(value);
		else
			json_set(object, field->name, value);
	}
}

json_t *facts_to_json(const struct facts *facts)
{
	json_t *array = must(json_array());

	for (size_t i = 0; i < facts->list.count; i++) {
		const struct fact *fact = facts->list.items[i];
		json_t *object = must(json_pack("{ss ss}", "question",
						question_infos[fact->question.kind].name, "answer",
						answer_names[fact->answer]));

		if (fact->question.pair)
			json_set(object, "pair", json_unsigned(fact->question.pair));
		if (fact->question.variant)
			json_set(object, "variant",
				 json_integer((json_int_t)fact->question.variant));
		write_members(object, fact_common_table(), fact);

		json_t *details = must(json_object());
		write_members(details, fact_details_table(fact->question.kind), fact);
		json_set(object, "details", details);
		json_append(array, object);
	}
	return must(json_pack("{sI so so}", "launch", (json_int_t)facts->launch, "kernel",
			      json_text(facts->kernel), "facts", array));
}

static void read_item(const json_t *value, const struct report_field *field, void *item,
		      struct arena *arena)
{
	if (field->kind == ITEM_BOOL)
		*(bool *)item = json_is_true(value);
	else if (field->kind == ITEM_DOUBLE)
		*(double *)item = json_number_value(value);
	else if (field->kind == ITEM_TEXT)
		*(const char **)item = json_string_value(value);
	else if (field->kind == ITEM_STRUCT)
		read_members(value, field->table, item, arena);
	else
		field_store(field, item, (uint64_t)json_integer_value(value));
}

static void read_members(const json_t *object, const struct field_table *table, void *record,
			 struct arena *arena)
{
	for (const struct report_field *field = table->fields; field->name; field++) {
		const json_t *value = json_object_get(object, field->name);
		size_t count = json_is_array(value) ? json_array_size(value) : 1;
		char *items = (char *)record + field->offset;

		if (!value)
			continue;
		if (field->form == FIELD_LIST)
			memcpy((char *)record + field->count_offset, &count, sizeof count);
		if (field->form == FIELD_LIST || field->form == FIELD_OPTIONAL) {
			items = must(arena_alloc(arena, count, field->item_size));
			memcpy((char *)record + field->offset, &items, sizeof items);
		}
		for (size_t i = 0; i < field_items(field, record).count; i++)
			read_item(json_is_array(value) ? json_array_get(value, i) : value, field,
				  items + i * field->item_size, arena);
	}
}

static bool has_text(const json_t *object, const char *key, const char *text)
{
	const char *own = json_string_value(json_object_get(object, key));

	return own && strcmp(own, text) == 0;
}

static struct fact *read_fact(const json_t *object, struct arena *arena)
{
	struct question question = {
		QUESTION_NONE + 1,
		(enum side_pair)json_integer_value(json_object_get(object, "pair")),
		(uint64_t)json_integer_value(json_object_get(object, "variant"))};

	while (!has_text(object, "question", question_infos[question.kind].name))
		if (++question.kind == QUESTION_KINDS)
			return NULL;

	struct fact *fact = fact_new(question, arena);
	for (enum answer answer = 0; answer < ANSWERS; answer++)
		if (has_text(object, "answer", answer_names[answer]))
			fact->answer = answer;
	read_members(object, fact_common_table(), fact, arena);
	read_members(json_object_get(object, "details"), fact_details_table(question.kind), fact,
		     arena);
	return fact;
}

struct facts *facts_from_json(const json_t *json, struct arena *arena)
{
	struct facts *facts = must(arena_alloc(arena, 1, sizeof *facts));
	const json_t *array = json_object_get(json, "facts");

	facts->launch = json_integer_value(json_object_get(json, "launch"));
	facts->kernel = json_string_value(json_object_get(json, "kernel"));
	for (size_t i = 0; i < json_array_size(array); i++) {
		struct fact *fact = read_fact(json_array_get(array, i), arena);

		if (!fact)
			return NULL;
		facts_add(facts, fact, arena);
	}
	return facts;
}
