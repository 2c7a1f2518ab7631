/* Text for people: safe to print whatever a capture holds, with colour only on a terminal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Control characters and broken UTF-8 come out as \xNN. All text from a capture goes this way. */
void print_line(FILE *out, const char *text);
/* Likewise, but keeps tabs and line breaks. Each line gets the indent, and the last is ended. */
void print_block(FILE *out, const char *indent, const char *text, size_t size);
/* As one word for a shell, quoted only if need be. */
void print_shell_word(FILE *out, const char *word);

/* The length of the valid UTF-8 character at `text`, or 0. */
size_t utf8_length(const char *text, size_t size);

enum colour {
	COLOUR_OFF,
	COLOUR_BOLD,
	COLOUR_DIM,
	COLOUR_GOOD,
	COLOUR_WARNING,
	COLOUR_BAD,
};

/* The escape sequence for stdout; "" unless that is a terminal and NO_COLOR is unset or empty. */
const char *colour(enum colour colour);

/* Draws a bar on stderr if that is a terminal, ten times a second at most. */
void progress_show(const char *label, uint64_t done, uint64_t total);
void progress_clear(void);
