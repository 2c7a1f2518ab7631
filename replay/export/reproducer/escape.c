#include "replay/export/reproducer/escape.h"

#include <ctype.h>

#include "lib/util/text_buffer.h"
#include "lib/util/text_escape.h"

#define MAX_IN_WORD 48
#define MAX_IN_COMMENT 84
#define STRING_WIDTH 64

static char *filtered(const char *text, size_t limit, const char *marks, struct arena *arena)
{
	char *copy = must(arena_copy(arena, text, strnlen(text, limit)));

	for (char *at = copy; *at; at++)
		if (!isascii(*at) || !(isalnum(*at) || strchr(marks, *at)))
			*at = '_';
	return copy;
}

const char *escape_word(const char *text, struct arena *arena)
{
	return filtered(text, MAX_IN_WORD, "", arena);
}

const char *escape_string(const char *text, struct arena *arena)
{
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);
	size_t column = 0;

	fputc('"', out);
	for (const char *at = text; *at; at++) {
		/* Two question marks could start a trigraph. */
		if (strchr("\"\\?", *at))
			fprintf(out, "\\%c", *at);
		else if (isascii(*at) && isprint(*at))
			fputc(*at, out);
		else
			fprintf(out, "\\%03o", (unsigned char)*at);
		if (++column > STRING_WIDTH && at[0] == ' ' && at[1] == '-') {
			fputs("\"\n\t\t\"", out);
			column = 0;
		}
	}
	fputc('"', out);
	return text_buffer_close(&buffer, arena).data;
}

/* Slashes, backslashes and question marks are replaced, so the text cannot end the comment. */
const char *escape_comment(const char *text, struct arena *arena)
{
	return must(arena_printf(arena, "/* %s */",
				 filtered(abridged(text, MAX_IN_COMMENT, arena), MAX_IN_COMMENT,
					  " *,.:;=+-()[]{}", arena)));
}
