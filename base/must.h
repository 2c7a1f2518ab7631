/* For the command and its workers, which end when memory runs out. Never for the shim. */
#pragma once

#include <stdio.h>
#include <unistd.h>

static inline void must_succeed(_Bool succeeded)
{
	if (!succeeded) {
		fputs("cldiverge: out of memory\n", stderr);
		_exit(2);
	}
}

/* Passes on what an allocation returned. */
static inline void *must(const void *allocated)
{
	must_succeed(allocated != NULL);
	return (void *)allocated;
}

/* Lengthens an array that arena_grow() manages, and yields a pointer to the new item. */
#define APPEND(arena, items, count) \
	((items) = must(arena_grow(arena, items, count, sizeof *(items))), &(items)[(count)++])
