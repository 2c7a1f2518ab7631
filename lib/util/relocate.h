/* Pointers inside data: aligned 8-byte words whose value lies in a known allocation. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An allocation that was at `from` and is now at `to`. One past its end counts as inside. */
struct relocation {
	uint64_t from, to, size;
};

bool holds_pointers(const void *data, uint64_t size, const struct relocation *relocations,
		    size_t count);
void relocate(void *data, uint64_t size, const struct relocation *relocations, size_t count);
/* The functions above need their moves sorted. */
void relocations_sort(struct relocation *relocations, size_t count);
/* Turns sorted moves into the sorted way back. */
void relocations_reverse(struct relocation *relocations, size_t count);
