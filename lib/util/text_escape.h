/* Prints text that may hold anything, such as a name from a capture, without harm to a terminal. */
#pragma once

#include <stdio.h>

#include "lib/base/arena.h"

/* Control characters and broken UTF-8 come out as \xNN. All text from a capture goes this way. */
void print_line(FILE *out, const char *text);
/* As print_line(), but keeps tabs and line breaks. Each line gets the indent and a newline. */
void print_block(FILE *out, const char *indent, const char *text, size_t size);
/* As one word for a shell, quoted only if need be. */
void print_shell_word(FILE *out, const char *word);

/* The length of the valid UTF-8 character at `text`, or 0. */
size_t utf8_length(const char *text, size_t size);
/* Cuts a text that is longer than `limit` bytes between two characters, and ends it in "...". */
const char *abridged(const char *text, size_t limit, struct arena *arena);
