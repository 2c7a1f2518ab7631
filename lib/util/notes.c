/* A short list of notes, searched linearly for repeats. */
#include "lib/util/notes.h"

#include <assert.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util/util.h"

static bool is_new_and_fits(const struct notes *notes, const char *text)
{
	for (size_t i = 0; i < notes->count; i++)
		if (strcmp(notes->items[i], text) == 0)
			return false;
	return notes->count < MAX_NOTES;
}

void notes_add_static(struct notes *notes, const char *text)
{
	if (!is_new_and_fits(notes, text))
		return;
	notes->items[notes->count] =
		notes->count + 1 < MAX_NOTES ? text : "further notes are left out";
	notes->count++;
}

void notes_add(struct notes *notes, const char *format, ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	if (is_new_and_fits(notes, text))
		notes_add_static(notes, must(arena_strdup(&notes->arena, text)));
}

static int by_text(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void notes_sort(struct notes *notes, size_t first)
{
	assert(first <= notes->count);
	qsort(notes->items + first, notes->count - first, sizeof *notes->items, by_text);
}
