#include "lib/clc/types/value_text.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

#include "lib/clc/types/value.h"
#include "lib/util/util.h"

/* Longer vectors and arrays, and longer texts, end in "...". */
#define ITEMS_SHOWN 16
#define MAX_ELEMENT_LENGTH 160
/* Whole numbers below this are written without an exponent. */
#define PLAIN_BELOW 1e15

struct value_text value_hex(const struct type *leaf, uint64_t bits)
{
	struct value_text out;

	snprintf(out.text, sizeof out.text, "0x%0*" PRIx64, (int)MIN(leaf->bits + 3, 64) / 4, bits);
	return out;
}

static struct value_text float_decimal(const struct type *leaf, uint64_t bits)
{
	struct value_text out;
	double number = value_number(leaf, bits);

	if (number == trunc(number) && fabs(number) < PLAIN_BELOW) {
		snprintf(out.text, sizeof out.text, "%.0f", number);
		return out;
	}
	for (int digits = 1; digits <= DBL_DECIMAL_DIG; digits++) {
		uint64_t read_back;

		snprintf(out.text, sizeof out.text, "%.*g", digits, number);
		value_from_number(leaf, strtod(out.text, NULL), &read_back);
		if (read_back == bits)
			break;
	}
	return out;
}

struct value_text value_decimal(const struct type *leaf, uint64_t bits)
{
	struct value_text out;

	if (leaf->kind == TYPE_FLOAT)
		return float_decimal(leaf, bits);
	if (leaf->kind == TYPE_SIGNED)
		snprintf(out.text, sizeof out.text, "%" PRId64, value_signed(leaf, bits));
	else
		snprintf(out.text, sizeof out.text, "%" PRIu64, bits);
	return out;
}

struct type_member type_part(const struct type *type, uint64_t index)
{
	return type->element ? (struct type_member){"", index * type->element->size, type->element}
			     : type->members[index];
}

const char *element_text(const struct type *type, const uint8_t *bytes, uint64_t size,
			 struct arena *arena)
{
	if (type_is_leaf(type)) {
		if (size < type->size)
			return "...";

		uint64_t bits = value_load(type, bytes);
		bool in_hex = type->kind == TYPE_BYTE || type->kind == TYPE_POINTER;
		return must(arena_strdup(arena, in_hex ? value_hex(type, bits).text
						       : value_decimal(type, bits).text));
	}

	const char *brackets = type->element ? "[]" : "{}";
	const char *text = "";
	if (type->kind == TYPE_VECTOR)
		brackets = "()";
	for (uint64_t i = 0; i < type->count; i++) {
		struct type_member part = type_part(type, i);
		const char *comma = i ? ", " : "";

		if (part.offset >= size || strlen(text) > MAX_ELEMENT_LENGTH ||
		    (type->element && i == ITEMS_SHOWN)) {
			text = must(arena_printf(arena, "%s%s...", text, comma));
			break;
		}

		const char *value =
			element_text(part.type, bytes + part.offset, size - part.offset, arena);
		text = must(arena_printf(arena, "%s%s%s%s%s", text, comma, part.name,
					 *part.name ? "=" : "", value));
	}
	return must(arena_printf(arena, "%c%s%c", brackets[0], text, brackets[1]));
}
