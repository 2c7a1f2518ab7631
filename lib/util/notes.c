#include "lib/util/notes.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/must.h"

static bool would_take(const struct notes *notes, const char *text)
{
	for (size_t i = 0; i < notes->count; i++)
		if (strcmp(notes->items[i], text) == 0)
			return false;
	return notes->count < NOTES_MAX;
}

void notes_borrow(struct notes *notes, const char *text)
{
	if (!would_take(notes, text))
		return;
	notes->items[notes->count] =
		notes->count + 1 < NOTES_MAX ? text : "further notes are left out";
	notes->count++;
}

void notes_add(struct notes *notes, const char *format, ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	if (would_take(notes, text))
		notes_borrow(notes, must(arena_strdup(&notes->arena, text)));
}

static int by_text(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void notes_sort(struct notes *notes, size_t first)
{
	qsort(notes->items + first, notes->count - first, sizeof *notes->items, by_text);
}
