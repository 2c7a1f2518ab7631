/*
 * Finds and rewrites pointers inside data, for shared virtual memory that a replay cannot put at
 * its recorded address. A pointer is an aligned 8-byte word whose value lies in a known allocation.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An allocation that has moved from `from` to `to`. One past its end counts as inside. */
struct relocation {
	uint64_t from, to, size;
};

bool holds_pointers(const void *data, uint64_t size, const struct relocation *relocations,
		    size_t count);
void relocate(void *data, uint64_t size, const struct relocation *relocations, size_t count);
/* Sorts by `from`, as the functions above require. */
void relocations_sort(struct relocation *relocations, size_t count);
/* Swaps `from` and `to` in each relocation, and sorts again. */
void relocations_reverse(struct relocation *relocations, size_t count);
