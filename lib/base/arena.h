/* Allocations that are freed together. A zeroed arena is empty. */
#pragma once

#include <stddef.h>

#include "lib/base/base.h"

struct arena {
	struct arena_block *blocks;
	/*
	 * Whether any allocation has failed, so that a series of allocations needs only one check.
	 */
	_Bool failed;
};

/* An arena that is freed when its scope ends. */
#define SCOPED_ARENA(name) CLEANUP(arena_free) struct arena name = {0}

/* These return NULL when memory runs out. New memory is zeroed. */
void *arena_alloc(struct arena *arena, size_t count, size_t size);
/* A NUL follows the copy, so it can serve as a string. */
void *arena_copy(struct arena *arena, const void *data, size_t size);
/* Returns NULL if `text` is NULL. */
char *arena_strdup(struct arena *arena, const char *text);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF(2, 3);
/*
 * Makes room for one more item after the first `count`. Returns `items` or a larger copy. The
 * capacity is not stored, so the array must have been grown from NULL by this function alone.
 */
void *arena_grow(struct arena *arena, void *items, size_t count, size_t size);

void arena_free(struct arena *arena);
