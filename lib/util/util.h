/* For the command and its workers, which end when memory runs out. Never for the shim. */
#pragma once

#include <stdio.h>
#include <unistd.h>

static inline _Noreturn void run_out_of_memory(void)
{
	fputs("cldiverge: out of memory\n", stderr);
	_exit(2);
}

static inline void must_succeed(_Bool succeeded)
{
	if (!succeeded)
		run_out_of_memory();
}

/* Passes on what an allocation returned. */
static inline void *must(const void *allocated)
{
	if (!allocated)
		run_out_of_memory();
	return (void *)allocated;
}

/* Lengthens an array that arena_grow() manages, and yields a pointer to the new item. */
#define APPEND(arena, items, count) \
	((items) = must(arena_grow(arena, items, count, sizeof *(items))), &(items)[(count)++])
