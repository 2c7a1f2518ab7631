/*
 * Host memory that a deferred read fills. Nothing may wait for room here, since the reads that
 * would free it can be behind a gate. Past a budget, the memory is an unnamed file instead.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct staging {
	void *data;
	size_t size;
	bool in_file;
};

bool staging_allocate(struct staging *staging, size_t size);
void staging_free(struct staging *staging);
/* Whether `size` more bytes would exceed the budget. */
bool staging_is_tight(size_t size);
