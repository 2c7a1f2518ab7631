#pragma once

#include "base/arena.h"
#include "base/must.h"

/* Lengthens an array that arena_grow() manages, and yields a pointer to the new item. */
#define APPEND(arena, items, count) \
	((items) = must(arena_grow(arena, items, count, sizeof *(items))), &(items)[(count)++])
