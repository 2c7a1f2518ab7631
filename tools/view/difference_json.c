#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/view/difference.h"
#include "tools/view/value.h"

static json_t *sample_json(const struct typed_arg *typed_arg, const struct sample *sample)
{
	if (!sample->leaf)
		return json_null();

	json_t *object = must(json_pack(
		"{so so so ss so ss}", "index", json_unsigned(sample->index), "path",
		json_text(sample->path), "reference", value_json(sample->leaf, sample->reference),
		"reference_hex", value_hex(sample->leaf, sample->reference).text, "other",
		value_json(sample->leaf, sample->other), "other_hex",
		value_hex(sample->leaf, sample->other).text));
	uint64_t at[3];
	if (typed_arg_pixel(typed_arg, sample->index, at))
		json_object_set_new(object, "pixel",
				    json_pack("[ooo]", json_unsigned(at[0]), json_unsigned(at[1]),
					      json_unsigned(at[2])));
	return object;
}

static void add_numbers(json_t *object, const struct comparison *c)
{
	const struct {
		const char *key;
		json_t *value;
	} numbers[] = {
		{"elements", json_unsigned(c->elements)},
		{"differing", json_unsigned(c->differing)},
		{"first_index", c->first.leaf ? json_unsigned(c->first.index) : json_null()},
		{"max_ulp", json_unsigned(c->max_ulp)},
		{"max_abs", json_double(c->max_abs)},
		{"max_rel", json_double(c->max_rel)},
		{"max_of_peak", json_double(c->max_of_peak)},
		{"peak", json_double(c->peak)},
		{"values", json_unsigned(c->values)},
		{"differing_values", json_unsigned(c->differing_values)},
		{"beyond_tolerance", json_unsigned(c->beyond_tolerance)},
		{"withheld", json_unsigned(c->withheld)},
		{"differing_padding", json_unsigned(c->differing_padding)},
		{"new_nan", json_unsigned(c->new_nan)},
		{"new_inf", json_unsigned(c->new_inf)},
		{"lost_nan", json_unsigned(c->lost_nan)},
		{"lost_inf", json_unsigned(c->lost_inf)},
		{"nan_payloads", json_unsigned(c->nan_payloads)},
		{"zero_signs", json_unsigned(c->zero_signs)},
		{"flushed", json_unsigned(c->flushed)},
	};

	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		json_object_set_new(object, numbers[i].key, numbers[i].value);
}

static json_t *histogram_json(const struct comparison *c)
{
	json_t *buckets = must(json_array());

	for (size_t i = 0; i < ULP_BUCKETS; i++)
		json_array_append_new(
			buckets, json_pack("{so so}", "up_to",
					   i + 1 < ULP_BUCKETS ? json_unsigned(ulp_bucket_limits[i])
							       : json_null(),
					   "count", json_unsigned(c->histogram[i])));
	return buckets;
}

static json_t *members_json(const struct comparison *c)
{
	json_t *members = must(json_array());

	for (size_t i = 0; i < c->member_count; i++) {
		const struct member_difference *member = &c->members[i];

		json_array_append_new(members,
				      json_pack("{so so so so}", "path", json_text(member->path),
						"differing", json_unsigned(member->differing),
						"max_abs", json_double(member->max_abs), "peak",
						json_double(member->peak)));
	}
	return members;
}

/* Nulls stand for the numbers that nobody knows. */
static void add_ranges(json_t *object, const struct unmeasured *unmeasured)
{
	json_t *ranges = must(json_array()), *numbers = must(json_object()), *value;
	const char *key;

	add_numbers(numbers, &(struct comparison){0});
	json_object_del(numbers, "elements");
	json_object_foreach(numbers, key, value)
	{
		json_object_set_new(object, key, json_null());
	}
	json_decref(numbers);
	for (size_t i = 0; i < unmeasured->range_count; i++)
		json_array_append_new(ranges,
				      json_pack("{so so}", "offset",
						json_unsigned(unmeasured->ranges[i].offset), "size",
						json_unsigned(unmeasured->ranges[i].size)));
	json_object_set_new(object, "unmeasured", ranges);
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
	return must(json_pack(
		"{so so so so ss sb so so}", "arg", json_index(typed_arg->argument), "name",
		json_text(typed_arg->name), "type", json_text(typed_arg->type->name), "declared",
		json_text(typed_arg->written), "type_from", type_origin_names[typed_arg->origin],
		"guessed", type_is_guessed(typed_arg->origin), "type_doubt",
		json_text(typed_arg->doubt), "memory", json_unsigned(typed_arg->memory)));
}

json_t *difference_json(const struct difference *difference)
{
	SCOPED_ARENA(arena);
	const struct typed_arg *typed_arg = &difference->typed_arg;
	const struct comparison *c = &difference->comparison;
	json_t *object = typed_arg_json(typed_arg), *aliases = must(json_array());

	for (size_t i = 0; i < difference->alias_count; i++)
		json_array_append_new(aliases, json_unsigned(difference->aliases[i]));
	json_object_set_new(object, "verdict", json_string(verdict_names[difference->verdict]));
	json_object_set_new(object, "severity", json_string(severity_text(difference, &arena)));
	json_set(object, "type_doubt", json_text(difference_doubt(difference)));
	add_numbers(object, c);
	if (difference->unmeasured)
		add_ranges(object, difference->unmeasured);
	if (difference->text)
		add_text(object, difference);
	json_object_set_new(object, "first", sample_json(typed_arg, &c->first));
	json_object_set_new(object, "worst", sample_json(typed_arg, &c->worst));
	json_object_set_new(object, "worst_ulp", sample_json(typed_arg, &c->worst_ulp));
	json_object_set_new(object, "ulp_histogram", histogram_json(c));
	json_object_set_new(object, "members", members_json(c));
	json_object_set_new(object, "aliases", aliases);
	json_object_set_new(object, "expected", json_text(difference->expected));
	return object;
}

json_t *differences_json(const struct judgement *judgement)
{
	json_t *differences = must(json_array());

	for (size_t i = 0; i < judgement->count; i++)
		json_array_append_new(differences, difference_json(&judgement->differences[i]));
	return differences;
}
