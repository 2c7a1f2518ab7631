#include "tools/report/embedded_json.h"

#include <string.h>

#include "lib/base/base.h"
#include "lib/util/util.h"

#define ESCAPED "\\u003c"
/* No string is cut below this length, which spares names and the page's own keywords. */
#define MIN_TEXT_LENGTH ((size_t)120)
/* Where strings are cut to N bytes, arrays are cut to N / BYTES_PER_ITEM items. */
#define BYTES_PER_ITEM 16

struct json_sink {
	/* NULL to measure without writing. */
	FILE *out;
	size_t size;
};

static int write_escaped(const char *text, size_t size, void *context)
{
	struct json_sink *sink = context;

	for (size_t i = 0; i < size; i++) {
		sink->size += text[i] == '<' ? strlen(ESCAPED) : 1;
		if (sink->out && text[i] == '<')
			fputs(ESCAPED, sink->out);
		else if (sink->out)
			putc_unlocked(text[i], sink->out);
	}
	return 0;
}

static size_t dump(FILE *out, const json_t *value)
{
	struct json_sink sink = {out, 0};

	must_succeed(json_dump_callback(value, write_escaped, &sink,
					JSON_ENCODE_ANY | JSON_COMPACT | JSON_ENSURE_ASCII) == 0);
	return sink.size;
}

void embedded_json_write(FILE *out, const json_t *value)
{
	dump(out, value);
}

size_t embedded_json_size(const json_t *value)
{
	return dump(NULL, value);
}

static json_t *shortened_text(json_t *text, size_t limit)
{
	size_t length = MAX(limit, MIN_TEXT_LENGTH);

	if (json_string_length(text) <= length)
		return json_incref(text);

	json_t *start = json_text_sized(json_string_value(text), length);
	json_t *marked = json_pack("s%+", json_string_value(start), json_string_length(start),
				   " [cut short]");
	json_decref(start);
	return must(marked);
}

static json_t *shortened(json_t *value, size_t limit)
{
	json_t *copy, *item;
	const char *key;

	if (json_is_string(value))
		return shortened_text(value, limit);
	if (json_is_array(value)) {
		copy = must(json_array());
		for (size_t i = 0; i < MIN(json_array_size(value), limit / BYTES_PER_ITEM); i++)
			json_append(copy, shortened(json_array_get(value, i), limit));
		return copy;
	}
	if (!json_is_object(value))
		return json_incref(value);
	copy = must(json_object());
	json_object_foreach(value, key, item) json_set(copy, key, shortened(item, limit));
	return copy;
}

json_t *json_cut_to_size(json_t *value, size_t room, bool *is_cut)
{
	json_t *copy = json_incref(must(value));

	for (size_t limit = room; limit && embedded_json_size(copy) > room; limit /= 2) {
		json_decref(copy);
		copy = shortened(value, limit);
		*is_cut = true;
	}
	json_decref(value);
	return copy;
}
