/* Remarks for the user that accompany a result. Each text is kept only once. */
#pragma once

#include "lib/base/arena.h"

#define MAX_NOTES 32

/* A zeroed list is empty. If there are too many notes, the last item says so. */
struct notes {
	const char *items[MAX_NOTES];
	size_t count;
	struct arena arena;
};

void notes_add(struct notes *notes, const char *format, ...) PRINTF(2, 3);
/* Adds `text` without copying it, so the text must outlive the list. */
void notes_add_static(struct notes *notes, const char *text);
/* Sorts the notes from index `first` on alphabetically. */
void notes_sort(struct notes *notes, size_t first);
