/* One difference as JSON: the fields of its tables, and the keys that are derived from them. */
#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/view/difference.h"
#include "tools/view/report_fields.h"
#include "tools/view/value.h"

static json_t *sample_json(const struct typed_arg *typed_arg, const struct sample *sample)
{
	uint64_t at[3];

	if (!sample->leaf)
		return json_null();

	json_t *object = fields_json(&sample_fields, sample);
	json_set(object, "reference", value_json(sample->leaf, sample->reference));
	json_set(object, "reference_hex",
		 json_text(value_hex(sample->leaf, sample->reference).text));
	json_set(object, "other", value_json(sample->leaf, sample->other));
	json_set(object, "other_hex", json_text(value_hex(sample->leaf, sample->other).text));
	if (typed_arg_pixel(typed_arg, sample->index, at))
		json_set(object, "pixel",
			 json_pack("[ooo]", json_unsigned(at[0]), json_unsigned(at[1]),
				   json_unsigned(at[2])));
	return object;
}

static void add_numbers(json_t *object, const struct comparison *c)
{
	json_add_fields_through(object, &comparison_fields, c, "differing");
	json_set(object, "first_index",
		 c->first.leaf ? json_unsigned(c->first.index) : json_null());
	json_add_fields(object, &comparison_fields, c);
}

static json_t *histogram_json(const struct comparison *c)
{
	json_t *buckets = must(json_array());

	for (size_t i = 0; i < ULP_BUCKETS; i++)
		json_append(buckets,
			    json_pack("{so so}", "up_to",
				      i + 1 < ULP_BUCKETS ? json_unsigned(ulp_bucket_limits[i])
							  : json_null(),
				      "count", json_unsigned(c->histogram[i])));
	return buckets;
}

/* Of the numbers, only the count of elements is known. The others become null. */
static void add_ranges(json_t *object, const struct unmeasured *unmeasured)
{
	for (const struct report_field *field = comparison_fields.fields; field->name; field++)
		if (field->key && field->offset != offsetof(struct comparison, elements))
			json_set(object, field->key, json_null());
	json_set(object, "first_index", json_null());
	json_add_fields(object, &unmeasured_fields, unmeasured);
}

static void add_text(json_t *object, const struct difference *difference)
{
	const struct text_difference *text = difference->text;
	json_t *sides = must(json_object());

	for (int side = 0; side < 2; side++)
		json_set(sides, side ? "other" : "reference",
			 json_pack("{so so so}", "lines", json_unsigned(text->lines[side]),
				   "lone_lines", json_unsigned(text->lone_lines[side]), "first",
				   json_text(text->first[side])));
	json_set(object, "differing", json_unsigned(difference->comparison.differing_exact));
	json_set(object, "text", sides);
}

json_t *typed_arg_json(const struct typed_arg *typed_arg)
{
	json_t *object = must(json_object());

	json_add_fields_through(object, &typed_arg_fields, typed_arg, "name");
	json_set(object, "type", json_text(typed_arg->type->name));
	json_add_fields_through(object, &typed_arg_fields, typed_arg, "type_from");
	json_set(object, "guessed", json_boolean(type_is_guessed(typed_arg->origin)));
	json_add_fields(object, &typed_arg_fields, typed_arg);
	return object;
}

json_t *difference_json(const struct difference *difference)
{
	SCOPED_ARENA(arena);
	const struct typed_arg *typed_arg = &difference->typed_arg;
	const struct comparison *c = &difference->comparison;
	json_t *object = typed_arg_json(typed_arg);

	json_add_fields_through(object, &difference_fields, difference, "verdict");
	json_set(object, "severity", json_string(severity_text(difference, &arena)));
	json_set(object, "type_doubt", json_text(difference_doubt(difference)));
	add_numbers(object, c);
	if (difference->unmeasured)
		add_ranges(object, difference->unmeasured);
	if (difference->text)
		add_text(object, difference);
	json_set(object, "first", sample_json(typed_arg, &c->first));
	json_set(object, "worst", sample_json(typed_arg, &c->worst));
	json_set(object, "worst_ulp", sample_json(typed_arg, &c->worst_ulp));
	json_set(object, "ulp_histogram", histogram_json(c));
	json_set(object, "members",
		 fields_json_array(&member_difference_fields, c->members, c->member_count));
	json_add_fields(object, &difference_fields, difference);
	return object;
}

json_t *differences_json(const struct judgement *judgement)
{
	json_t *differences = must(json_array());

	for (size_t i = 0; i < judgement->count; i++)
		json_append(differences, difference_json(&judgement->differences[i]));
	return differences;
}
