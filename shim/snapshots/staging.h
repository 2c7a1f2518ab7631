/*
 * Host memory that a queued read fills. Nothing may wait for room here, since the reads that
 * would free it can be behind a gate. Past a budget, the memory is an unnamed file instead.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum staging_storage {
	STAGING_HEAP,
	STAGING_FILE,
	STAGING_BORROWED,
};

struct staging {
	void *data;
	size_t size;
	enum staging_storage storage;
	/* So many digests come first, and stand for as many chunks. */
	size_t digest_count;
	/* In STAGING_FILE: where it lies; held. */
	struct spill_file *spill;
};

/* Without room as yet: for the digests of so many chunks of `size` bytes, and the bytes after them.
 */
struct staging staging_shape(uint64_t size, uint64_t digest_count);
bool staging_allocate(struct staging *staging, struct staging shape);
void staging_free(struct staging *staging);
/* Whether `size` more bytes would exceed the budget. */
bool staging_exceeds_budget(size_t size);
/* In a forked child, which shares its parent's files. */
void staging_reset_in_child(void);
