#include "tools/view/value.h"

#include <inttypes.h>

#include "lib/clc/types/value.h"
#include "lib/util/util.h"
#include "tools/json.h"

json_t *value_json(const struct type *leaf, uint64_t bits)
{
	if (leaf->kind == TYPE_SIGNED)
		return json_integer(value_signed(leaf, bits));
	if (leaf->kind != TYPE_FLOAT && bits <= INT64_MAX)
		return json_integer((json_int_t)bits);
	if (leaf->kind == TYPE_FLOAT && isfinite(value_number(leaf, bits)))
		return json_real(value_number(leaf, bits));
	return json_string(value_decimal(leaf, bits).text);
}

json_t *element_json(const struct type *type, const uint8_t *bytes, uint64_t size)
{
	if (type_is_leaf(type))
		return size < type->size ? json_null() : value_json(type, value_load(type, bytes));

	json_t *whole = must(type->element ? json_array() : json_object());
	for (uint64_t i = 0; i < type->count && type_part(type, i).offset < size; i++) {
		struct type_member part = type_part(type, i);
		json_t *value = element_json(part.type, bytes + part.offset, size - part.offset);
		char anonymous[32];

		snprintf(anonymous, sizeof anonymous, "@%" PRIu64, part.offset);
		if (type->element)
			json_array_append_new(whole, value);
		else
			json_object_set_new(whole, *part.name ? part.name : anonymous, value);
	}
	return whole;
}
