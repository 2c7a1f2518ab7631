/* An arena is a list of blocks. Only the newest block is allocated from. */
#include "lib/base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer each allocation has a block of its own, so that overruns are detected. */
#ifdef __SANITIZE_ADDRESS__
#define BLOCK_SIZE 0
#else
#define BLOCK_SIZE 976
#endif

struct arena_block {
	struct arena_block *next;
	size_t used, size;
	alignas(max_align_t) char data[];
};

static void *allocate(struct arena *arena, size_t size)
{
	struct arena_block *block = arena->blocks;
	size_t at = block ? (block->used + alignof(max_align_t) - 1) & -alignof(max_align_t) : 0;

	if (!block || at > block->size || size > block->size - at) {
		size_t room = size > BLOCK_SIZE ? size : BLOCK_SIZE;

		block = size < PTRDIFF_MAX / 2 ? malloc(sizeof *block + room) : NULL;
		if (!block) {
			arena->failed = true;
			return NULL;
		}
		*block = (struct arena_block){.next = arena->blocks, .size = room};
		arena->blocks = block;
		at = 0;
	}
	block->used = at + size;
	return block->data + at;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
	size_t total;

	if (__builtin_mul_overflow(count, size, &total))
		total = SIZE_MAX;
	void *memory = allocate(arena, total);
	return memory ? memset(memory, 0, total) : NULL;
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
	char *copy = allocate(arena, size < SIZE_MAX ? size + 1 : size);

	if (!copy)
		return NULL;
	if (size)
		memcpy(copy, data, size);
	copy[size] = '\0';
	return copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
	return text ? arena_copy(arena, text, strlen(text)) : NULL;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	int length = vsnprintf(NULL, 0, format, args);
	va_end(args);

	char *text = allocate(arena, length < 0 ? SIZE_MAX : (size_t)length + 1);
	if (!text)
		return NULL;
	va_start(args, format);
	vsnprintf(text, (size_t)length + 1, format, args);
	va_end(args);
	return text;
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
{
	/* The capacity is the count rounded up to a power of two. */
	if (count & (count - 1))
		return items;
	void *larger = arena_alloc(arena, count ? 2 * count : 1, size);
	if (larger && count)
		memcpy(larger, items, count * size);
	return larger;
}

void arena_free(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->next;
		free(block);
	}
	arena->failed = false;
}
