#include "tools/json.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util/util.h"
#include "tools/terminal.h"

/* Whether the streamed object, and its current list, need a comma before what comes next. */
static bool has_members, has_items;

json_t *json_text(const char *text)
{
	return json_text_sized(text, text ? strlen(text) : 0);
}

json_t *json_text_sized(const char *text, size_t size)
{
	if (!text)
		return json_null();

	json_t *value = json_stringn(text, size);
	if (value)
		return value;

	/* Each byte that is no part of a character becomes the three bytes of U+FFFD. */
	char *mended = must(malloc(3 * size + 1)), *end = mended;
	for (size_t at = 0; at < size;) {
		size_t length = utf8_length(text + at, size - at);

		if (length) {
			end = mempcpy(end, text + at, length);
			at += length;
		} else {
			end = stpcpy(end, "\xef\xbf\xbd");
			at++;
		}
	}
	value = must(json_stringn(mended, (size_t)(end - mended)));
	free(mended);
	return value;
}

json_t *json_texts(const char *const *texts, size_t count)
{
	json_t *array = must(json_array());

	for (size_t i = 0; i < count; i++)
		json_append(array, json_text(texts[i]));
	return array;
}

json_t *json_unsigned(uint64_t value)
{
	return value > INT64_MAX ? json_real((double)value) : json_integer((json_int_t)value);
}

json_t *json_index(int64_t index)
{
	return index < 0 ? json_null() : json_integer(index);
}

json_t *json_double(double value)
{
	if (isnan(value))
		return json_null();
	return json_real(isinf(value) ? copysign(DBL_MAX, value) : value);
}

void json_set(json_t *object, const char *key, json_t *value)
{
	must_succeed(json_object_set_new(object, key, value) == 0);
}

void json_append(json_t *array, json_t *value)
{
	must_succeed(json_array_append_new(array, value) == 0);
}

char *json_to_text(json_t *value)
{
	char *text = must(json_dumps(must(value), JSON_ENCODE_ANY | JSON_ENSURE_ASCII));

	json_decref(value);
	return text;
}

static void put_value(json_t *value)
{
	char *text = json_to_text(value);

	fputs(text, stdout);
	free(text);
}

static void put_key(const char *key)
{
	printf("%s\n  \"%s\": ", has_members ? "," : "{", key);
	has_members = true;
}

void json_member(const char *key, json_t *value)
{
	put_key(key);
	put_value(value);
}

void json_list_begin(const char *key)
{
	put_key(key);
	putchar('[');
	has_items = false;
}

void json_list_raw_item(void)
{
	fputs(has_items ? ",\n    " : "\n    ", stdout);
	has_items = true;
}

void json_list_item(json_t *value)
{
	json_list_raw_item();
	put_value(value);
}

void json_list_end(void)
{
	fputs(has_items ? "\n  ]" : "]", stdout);
}

void json_end(void)
{
	puts(has_members ? "\n}" : "{}");
	has_members = false;
}
