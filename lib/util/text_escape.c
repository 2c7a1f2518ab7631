/* Validates UTF-8, and escapes whatever is invalid or a control character. */
#include "lib/util/text_escape.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "lib/util/util.h"

size_t utf8_length(const char *text, size_t size)
{
	static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
	const unsigned char *at = (const unsigned char *)text;

	if (at[0] < 0x80)
		return 1;

	/* The first byte has a leading 1 bit for each byte of the character. */
	size_t length = (size_t)__builtin_clz(~((unsigned)at[0] << 24));
	if (length < 2 || length > MIN(size, 4))
		return 0;

	uint32_t code = at[0] & (0x7fu >> length);
	for (size_t i = 1; i < length; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (at[i] & 0x3fu);
	}

	bool is_overlong = code < least[length], is_surrogate = code >= 0xd800 && code <= 0xdfff;
	return is_overlong || is_surrogate || code > 0x10ffff ? 0 : length;
}

/* Whether a valid UTF-8 character is one of the C0 or C1 controls, or DEL. */
static bool is_control(const char *character)
{
	const unsigned char *bytes = (const unsigned char *)character;

	return bytes[0] < ' ' || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
}

static void print_escaped(FILE *out, const char *text, size_t size, bool keep_tabs)
{
	for (size_t at = 0; at < size;) {
		size_t length = utf8_length(text + at, size - at);
		unsigned char first = (unsigned char)text[at];

		if (!length || (is_control(text + at) && !(keep_tabs && first == '\t'))) {
			fprintf(out, "\\x%02x", first);
			at++;
		} else {
			fwrite(text + at, 1, length, out);
			at += length;
		}
	}
}

void print_line(FILE *out, const char *text)
{
	print_escaped(out, text, strlen(text), false);
}

void print_block(FILE *out, const char *indent, const char *text, size_t size)
{
	for (size_t at = 0; at < size;) {
		const char *end = memchr(text + at, '\n', size - at);
		size_t length = end ? (size_t)(end - text) - at : size - at;
		bool ends_in_cr = length && text[at + length - 1] == '\r';

		fputs(indent, out);
		print_escaped(out, text + at, ends_in_cr ? length - 1 : length, true);
		fputc('\n', out);
		at += length + 1;
	}
}

void print_shell_word(FILE *out, const char *word)
{
	static const char plain[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=.,/:@%";

	if (*word && !word[strspn(word, plain)]) {
		fputs(word, out);
		return;
	}
	fputc('\'', out);
	for (size_t length; *word; word += length + (word[length] != '\0')) {
		length = strcspn(word, "'");
		print_escaped(out, word, length, false);
		fputs(word[length] ? "'\\''" : "", out);
	}
	fputc('\'', out);
}

const char *abridged(const char *text, size_t limit, struct arena *arena)
{
	size_t size = strlen(text), length = limit - strlen("...");

	if (size <= limit)
		return text;
	while (length && !utf8_length(text + length, size - length))
		length--;
	return must(arena_printf(arena, "%.*s...", (int)length, text));
}
