/* Converts UTF-16 with iconv, and takes control characters as a sign of binary data. */
#include "lib/util/text_decode.h"

#include <ctype.h>
#include <iconv.h>

#include "lib/util/util.h"

const char *text_decode(struct bytes file, struct arena *arena)
{
	const char *text = file.data;
	size_t size = file.size;

	if (!strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2)) {
		size_t room = 2 * size, left = size;
		char *in = (char *)text, *start = must(arena_alloc(arena, room + 1, 1)),
		     *out = start;
		iconv_t converter = iconv_open("UTF-8", "UTF-16");

		if (converter == (iconv_t)-1)
			return NULL;
		iconv(converter, &in, &left, &out, &room);
		iconv_close(converter);
		if (left)
			return NULL;
		text = start;
		size = (size_t)(out - start);
	}
	for (size_t i = 0; i < size; i++)
		if (iscntrl((unsigned char)text[i]) && !isspace((unsigned char)text[i]))
			return NULL;
	return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}
