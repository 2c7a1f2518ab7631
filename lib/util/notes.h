/* Things that the reader of a result should know, each said once. */
#pragma once

#include "lib/base/arena.h"

#define MAX_NOTES 32

/* Zeroed, it is empty. If there are too many, the last says so. */
struct notes {
	const char *items[MAX_NOTES];
	size_t count;
	struct arena arena;
};

void notes_add(struct notes *notes, const char *format, ...) PRINTF(2, 3);
/* The same for a text that outlasts the notes. */
void notes_add_static(struct notes *notes, const char *text);
/* Puts those from `first` on in alphabetical order. */
void notes_sort(struct notes *notes, size_t first);
