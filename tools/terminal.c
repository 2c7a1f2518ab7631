#include "tools/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "lib/base/base.h"
#include "lib/base/clock.h"
#include "lib/base/number.h"

#define BAR_WIDTH 20

size_t utf8_length(const char *text, size_t size)
{
	static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
	const unsigned char *at = (const unsigned char *)text;

	if (at[0] < 0x80)
		return 1;

	size_t length = (size_t)__builtin_clz(~((unsigned)at[0] << 24));
	if (length < 2 || length > MIN(size, 4))
		return 0;

	uint32_t code = at[0] & (0x7fu >> length);
	for (size_t i = 1; i < length; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (at[i] & 0x3fu);
	}
	return code < least[length] || code > 0x10ffff || code >> 11 == 0x1b ? 0 : length;
}

static void print_escaped(FILE *out, const char *text, size_t size, bool keep_tabs)
{
	for (size_t at = 0; at < size;) {
		size_t length = utf8_length(text + at, size - at);
		unsigned char first = (unsigned char)text[at];

		if (!length || (first < ' ' && !(keep_tabs && first == '\t')) || first == 0x7f ||
		    (first == 0xc2 && (unsigned char)text[at + 1] < 0xa0)) {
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

		fputs(indent, out);
		print_escaped(out, text + at, length - (length && text[at + length - 1] == '\r'),
			      true);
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

static bool is_terminal(int fd)
{
	const char *kind = getenv("TERM");

	return isatty(fd) && !(kind && strcmp(kind, "dumb") == 0);
}

const char *colour(enum colour colour)
{
	static const char *const sequences[] = {
		[COLOUR_OFF] = "\033[0m",      [COLOUR_BOLD] = "\033[1m",
		[COLOUR_DIM] = "\033[2m",      [COLOUR_GOOD] = "\033[32m",
		[COLOUR_WARNING] = "\033[33m", [COLOUR_BAD] = "\033[1;31m",
	};
	static int wanted = -1;

	if (wanted < 0) {
		const char *no_color = getenv("NO_COLOR");

		wanted = is_terminal(STDOUT_FILENO) && !(no_color && *no_color);
	}
	return wanted ? sequences[colour] : "";
}

static int bar_width;

void progress_show(const char *label, uint64_t done, uint64_t total)
{
	static uint64_t next;
	static int wanted = -1;

	if (wanted < 0)
		wanted = is_terminal(STDERR_FILENO);
	if (!wanted || !total || clock_ns() < next)
		return;
	next = clock_ns() + 100 * NS_PER_MS;

	struct winsize window = {0};
	char bar[BAR_WIDTH + 1] = "", line[160];
	done = MIN(done, total);
	memset(bar, '#', (size_t)((double)done / (double)total * BAR_WIDTH));
	snprintf(line, sizeof line, "[%-*s] %s/%s %s", BAR_WIDTH, bar, number_grouped(done).text,
		 number_grouped(total).text, label);
	ioctl(STDERR_FILENO, TIOCGWINSZ, &window);

	int width = (int)MIN(strlen(line), (window.ws_col ? window.ws_col : 80u) - 1);
	fprintf(stderr, "\r%-*.*s", bar_width, width, line);
	bar_width = MAX(bar_width, width);
}

/* With spaces rather than an escape sequence, so that NO_COLOR leaves none at all. */
void progress_clear(void)
{
	if (bar_width)
		fprintf(stderr, "\r%*s\r", bar_width, "");
	bar_width = 0;
}
