#include "replay/sequence/shard/codec.h"

#include <string.h>

#include "lib/util/util.h"

/* Seven bits to a byte, the lowest first. */
#define MORE 0x80u

static void put_number(FILE *out, uint64_t value)
{
	for (; value >= MORE; value >>= 7)
		putc((int)(value % MORE | MORE), out);
	putc((int)value, out);
}

static uint64_t take_number(struct codec *codec, uint64_t most)
{
	uint64_t value = 0;

	for (unsigned shift = 0; shift < 64 && codec->at < codec->end && !codec->failed;
	     shift += 7) {
		uint8_t byte = (uint8_t)*codec->at++;

		value |= (uint64_t)(byte % MORE) << shift;
		if (value > most)
			break;
		if (byte < MORE)
			return value;
	}
	codec->failed = true;
	return 0;
}

static size_t left(const struct codec *codec)
{
	return (size_t)(codec->end - codec->at);
}

void code_scalar(struct codec *codec, void *field, size_t size, uint64_t most)
{
	uint64_t value = codec->out ? 0 : take_number(codec, most);

	if (codec->out) {
		memcpy(&value, field, size);
		put_number(codec->out, value);
	} else {
		memcpy(field, &value, size);
	}
}

void code_numbers(struct codec *codec, uint64_t *const *numbers)
{
	for (; *numbers; numbers++)
		CODE(codec, **numbers);
}

void *code_array(struct codec *codec, const void *items, size_t *count, size_t size)
{
	/* Each item takes a byte at least. */
	CODE_AT_MOST(codec, *count, left(codec));
	if (codec->out)
		return (void *)items;
	return *count ? must(arena_alloc(codec->arena, *count, size)) : NULL;
}

void *code_optional(struct codec *codec, const void *object, size_t size)
{
	size_t count = object != NULL;

	return code_array(codec, object, &count, size);
}

void code_text(struct codec *codec, const char **text)
{
	size_t size = codec->out && *text ? strlen(*text) + 1 : 0;

	CODE(codec, size);
	if (codec->out) {
		fwrite(size ? *text : "", 1, size, codec->out);
		return;
	}
	code_require(codec, size <= left(codec) && (!size || !codec->at[size - 1]));
	*text = size && !codec->failed ? codec->at : NULL;
	codec->at += *text ? size : 0;
}

void code_name(struct codec *codec, const char **name)
{
	code_text(codec, name);
	if (!codec->out && !*name)
		*name = "";
}

void code_require(struct codec *codec, bool holds)
{
	codec->failed |= !holds;
}
