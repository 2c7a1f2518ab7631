#include "replay/common/notes.h"

#include <stdarg.h>
#include <string.h>

#include "base/must.h"

void notes_add(struct notes *notes, const char *format, ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	for (size_t i = 0; i < notes->count; i++)
		if (strcmp(notes->items[i], text) == 0)
			return;
	if (notes->count < NOTES_MAX)
		notes->items[notes->count++] = must(arena_strdup(&notes->arena, text));
}
